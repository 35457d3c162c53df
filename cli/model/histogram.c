#include "cli/model/histogram.h"

#include <glib.h>
#include <math.h>

struct histogram *histogram_new(void)
{
    return g_new0(struct histogram, 1);
}

void histogram_free(struct histogram *histogram)
{
    for (unsigned row = 0; row < SELPROF_ROWS; row++)
        g_free(histogram->rows[row]);
    g_free(histogram);
}

void histogram_add(struct histogram *histogram, double duration_ns, double weight)
{
    unsigned index = selprof_bucket(fmin(duration_ns, 0x1p63));
    struct histogram_bucket **row = &histogram->rows[index / SELPROF_ROW_BUCKETS];
    if (!*row)
        *row = g_new0(struct histogram_bucket, SELPROF_ROW_BUCKETS);
    struct histogram_bucket *bucket = &(*row)[index % SELPROF_ROW_BUCKETS];
    bucket->weight += weight;
    bucket->sum_ns += weight * duration_ns;
    histogram->weight += weight;
    histogram->sum_ns += weight * duration_ns;
}

double histogram_quantile(const struct histogram *histogram, double share)
{
    double passed = 0, duration_ns = NAN;
    for (unsigned row = 0; row < SELPROF_ROWS; row++) {
        for (unsigned index = 0; histogram->rows[row] && index < SELPROF_ROW_BUCKETS; index++) {
            const struct histogram_bucket *bucket = &histogram->rows[row][index];
            if (!bucket->weight)
                continue;
            duration_ns = bucket->sum_ns / bucket->weight;
            passed += bucket->weight;
            if (passed >= share * histogram->weight)
                return duration_ns;
        }
    }
    return duration_ns;
}

/* West's weighted form of Welford's method. */
double histogram_deviation(const struct histogram *histogram, double min_ns, double max_ns)
{
    double weight = 0, mean_ns = 0, squares = 0;
    for (unsigned row = 0; row < SELPROF_ROWS; row++) {
        for (unsigned index = 0; histogram->rows[row] && index < SELPROF_ROW_BUCKETS; index++) {
            const struct histogram_bucket *bucket = &histogram->rows[row][index];
            if (!bucket->weight)
                continue;
            double ns = fmin(fmax(bucket->sum_ns / bucket->weight, min_ns), max_ns);
            double step_ns = ns - mean_ns;
            weight += bucket->weight;
            mean_ns += step_ns * (bucket->weight / weight);
            squares += bucket->weight * step_ns * (ns - mean_ns);
        }
    }
    return weight ? sqrt(fmax(squares, 0) / weight) : NAN;
}

double histogram_capped_sum(const struct histogram *histogram, double cap_ns)
{
    double sum_ns = 0;
    for (unsigned row = 0; row < SELPROF_ROWS; row++) {
        const struct histogram_bucket *buckets = histogram->rows[row];
        for (unsigned index = 0; buckets && index < SELPROF_ROW_BUCKETS; index++)
            sum_ns += fmin(buckets[index].sum_ns, buckets[index].weight * cap_ns);
    }
    return sum_ns;
}
