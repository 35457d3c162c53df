/* t-tests: Welch's for two samples, with Yuen's trimming, and Student's for pairs. */
#ifndef SELPROF_CLI_DIFF_STATISTICS_H
#define SELPROF_CLI_DIFF_STATISTICS_H

#include <stdbool.h>

struct sample {
    unsigned count;  /* of the values that trimming left */
    double mean;     /* of those */
    double variance; /* from the winsorised values; 0 for a single one */
    bool trimmed;
};

/* Sorts the values, and sets aside this share of them at each end, rounded down. */
struct sample statistics_sample(double *values, unsigned count, double trimmed_share);

/* Sorts the values. There is at least one. */
double statistics_median(double *values, unsigned count);

struct difference {
    double mean, standard_error;
    unsigned degrees_of_freedom; /* with 0, no test is possible */
};

/* The second mean less the first. Each standard deviation is taken to be at least
 * `least_deviation`. */
struct difference statistics_unpaired(struct sample one, struct sample other,
                                      double least_deviation);

/* The same from a sample of the pairs' differences. */
struct difference statistics_paired(struct sample differences, double least_deviation);

/* The two-tailed p-value of an observed difference between the means. */
double statistics_p_value(struct difference difference, double observed);

/* The difference that has this p-value. */
double statistics_critical_difference(struct difference difference, double p_value);

#endif
