/* The durations of a function's calls, in nanoseconds, merged from profiles of any clock rate. */
#ifndef SELPROF_CLI_MODEL_HISTOGRAM_H
#define SELPROF_CLI_MODEL_HISTOGRAM_H

#include "abi/profile.h"

/* With the sum kept, moving a profile's bucket into one of these loses no further precision. */
struct histogram_bucket {
    double weight, sum_ns;
};

struct histogram {
    double weight, sum_ns;
    struct histogram_bucket *rows[SELPROF_ROWS]; /* each NULL, or SELPROF_ROW_BUCKETS of them */
};

struct histogram *histogram_new(void);
void histogram_free(struct histogram *histogram);
void histogram_add(struct histogram *histogram, double duration_ns, double weight);

/* The duration that this share of the weight does not exceed; NAN if there is no weight. */
double histogram_quantile(const struct histogram *histogram, double share);

/* The standard deviation, with each duration taken to lie between these two; NAN if there is no
 * weight. */
double histogram_deviation(const struct histogram *histogram, double min_ns, double max_ns);

/* The sum of the durations, with each taken as at most `cap_ns`. */
double histogram_capped_sum(const struct histogram *histogram, double cap_ns);

#endif
