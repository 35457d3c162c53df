#include "cli/model/durations.h"

void durations_add(struct row *row, const struct profile_durations *durations, double ns_per_tick)
{
    row->min_ns = fmin(row->min_ns, durations->shortest * ns_per_tick);
    row->max_ns = fmax(row->max_ns, durations->longest * ns_per_tick);
    if (durations->longest_running)
        row->max_running_ns =
            fmax(row->max_running_ns, (durations->longest_running - 1) * ns_per_tick);
    row->lacks_durations |= durations->lacks_rows;
    if (row->lacks_durations) { /* the percentiles of a part would pass for those of all */
        g_clear_pointer(&row->durations, histogram_free);
        return;
    }
    if (!row->durations)
        row->durations = histogram_new();
    for (unsigned line = 0; line < SELPROF_ROWS; line++) {
        for (unsigned index = 0; durations->rows[line] && index < SELPROF_ROW_BUCKETS; index++) {
            const uint64_t *recorded = &durations->rows[line][index];
            uint64_t weight = *recorded + (recorded == durations->lagging);
            if (!weight)
                continue;
            unsigned bucket = line * SELPROF_ROW_BUCKETS + index;
            double middle =
                (selprof_bucket_start(bucket) + selprof_bucket_start(bucket + 1) - 1) / 2.0;
            histogram_add(row->durations, middle * ns_per_tick, weight);
        }
    }
}

/* A bucket is wider than the span of the calls in it. An unknown extreme sets no limit. */
static double within_extremes(const struct row *row, double ns)
{
    return isnan(ns) ? NAN : fmin(fmax(ns, row->min_ns), row->max_ns);
}

static double percentile(const struct row *row, double share)
{
    return within_extremes(row, row->durations ? histogram_quantile(row->durations, share) : NAN);
}

static double mean_of_finished(const struct row *row)
{
    const struct histogram *durations = row->durations;
    return within_extremes(row, durations ? durations->sum_ns / durations->weight : NAN);
}

static double mean_of_total(const struct row *row)
{
    uint64_t timed_calls = row->sums.calls - row->brief_calls - row->counted_calls;
    double own_ns = row->sums.total_ns - fmin(row->inherited_ns, row->sums.total_ns);
    return timed_calls ? own_ns / timed_calls : NAN;
}

static void find_mean(struct row *row)
{
    /* A recursive function's total holds only its outermost calls, so it gives no mean. */
    bool recursive = row->sums.flags & FLAG_RECURSIVE;
    row->mean_ns = recursive ? mean_of_finished(row) : mean_of_total(row);
    if (!(row->mean_ns < row->min_ns || row->mean_ns > row->max_ns))
        return;
    if (row->sums.flags & FLAG_SAMPLED || row->resumes || !row->durations) {
        /* Not every whole call was clocked. Some call was as short as the mean, and some as long.
         */
        row->min_ns = isnan(row->min_ns) ? NAN : fmin(row->min_ns, row->mean_ns);
        row->max_ns = fmax(row->max_ns, row->mean_ns);
    } else {
        /* The total holds parts of calls: open ones, or those at the start of a window. */
        row->mean_ns = mean_of_finished(row);
    }
}

void durations_finish(struct row *row)
{
    if (row->shares_durations) {
        g_clear_pointer(&row->durations, histogram_free);
        row->min_ns = row->max_ns = row->max_running_ns = NAN;
    }
    row->p50_ns = percentile(row, 0.50);
    row->p90_ns = percentile(row, 0.90);
    row->p99_ns = percentile(row, 0.99);
    row->stddev_ns =
        row->durations ? histogram_deviation(row->durations, row->min_ns, row->max_ns) : NAN;
    find_mean(row);
}
