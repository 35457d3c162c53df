/* Student's two-sample test, with Yuen and Dixon's trimming. */
#ifndef SELPROF_CLI_DIFF_STATISTICS_H
#define SELPROF_CLI_DIFF_STATISTICS_H

struct sample {
    unsigned count;        /* of the values that trimming left */
    double mean;           /* of those */
    double sum_of_squares; /* of the deviations of the winsorised values */
};

/* Sorts the values, and sets aside this share of them at each end, rounded down. */
struct sample statistics_sample(double *values, unsigned count, double trimmed_share);

struct difference {
    double standard_error;
    unsigned degrees_of_freedom; /* with 0, no test is possible */
};

/* The difference of the two means. The standard deviation is taken to be at least
 * `least_deviation`. */
struct difference statistics_difference(struct sample one, struct sample other,
                                        double least_deviation);

/* The two-tailed p-value of an observed difference between the means. */
double statistics_p_value(struct difference difference, double observed);

/* The difference whose p-value is this. */
double statistics_critical_difference(struct difference difference, double p_value);

#endif
