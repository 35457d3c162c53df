/* Student's two-sample test, with Yuen and Dixon's trimming. */
#ifndef SELPROF_CLI_DIFF_STATISTICS_H
#define SELPROF_CLI_DIFF_STATISTICS_H

struct sample {
    unsigned count; /* of the values that trimming left */
    double mean;    /* of those */
    double squares; /* of the deviations, with the trimmed values moved to the nearest one left */
};

/* Sorts the values, and sets aside this share of them at each end, rounded down. */
struct sample statistics_sample(double *values, unsigned count, double trimmed_share);

struct difference {
    double standard_error;
    unsigned freedom; /* degrees of it; with 0, nothing can be said */
};

/* Of the two means. A value is taken to vary by at least `least_deviation`. */
struct difference statistics_difference(struct sample one, struct sample other,
                                        double least_deviation);

/* The chance that noise alone parts the means by more than `distance`, either way. */
double statistics_chance(struct difference difference, double distance);

/* The distance that has this chance. */
double statistics_distance(struct difference difference, double chance);

#endif
