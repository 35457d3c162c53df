#include "cli/diff/comparison.h"
#include "cli/model/error_bound.h"

#include <math.h>

#include "cli/diff/pairing.h"

/* The steady time caps each call's duration at this quantile. */
#define CAP_QUANTILE 0.9

static void change_free(void *pointer)
{
    struct change *change = pointer;
    function_free(change->function);
    for (enum side side = 0; side < SIDES; side++) {
        if (change->runs[side])
            g_array_unref(change->runs[side]);
        metrics_free(change->metrics[side]);
    }
    g_free(change);
}

struct comparison *comparison_new(const char *before, const char *after, enum time_kind time)
{
    struct comparison *comparison = g_new0(struct comparison, 1);
    comparison->sides[SIDE_BEFORE].source = g_strdup(before);
    comparison->sides[SIDE_AFTER].source = g_strdup(after);
    for (enum side side = 0; side < SIDES; side++)
        comparison->sides[side].starts = g_array_new(false, false, sizeof(uint64_t));
    comparison->time = time;
    comparison->changes = g_ptr_array_new_with_free_func(change_free);
    comparison->notes = g_ptr_array_new_with_free_func(g_free);
    comparison->metrics = g_ptr_array_new();
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    for (enum side side = 0; side < SIDES; side++) {
        g_free(comparison->sides[side].source);
        g_array_unref(comparison->sides[side].starts);
    }
    g_ptr_array_unref(comparison->changes);
    g_ptr_array_unref(comparison->notes);
    g_ptr_array_unref(comparison->metrics);
    g_free(comparison);
}

double comparison_rise(double before, double after)
{
    return before > 0 ? after / before - 1 : NAN;
}

/* Only a histogram that holds every call, and each just once, adds up to the total. */
static double capped_total(const struct row *row)
{
    if (!row->durations || row->open || row->resumes ||
        row->sums.flags & (FLAG_SAMPLED | FLAG_RECURSIVE))
        return NAN;
    return histogram_capped_sum(row->durations, histogram_quantile(row->durations, CAP_QUANTILE));
}

/* Other programs disturb a call by preempting it. Running time leaves that out, and capping leaves
 * out interrupts too. */
static double steady_time(const struct row *row, enum time_kind time)
{
    double time_ns = sums_total(&row->sums, time);
    if (time == TIME_WAITING)
        return time_ns;
    return fmin(time_ns, fmin(row->sums.running_ns, capped_total(row)));
}

static void observe(struct change *change, enum side side, unsigned run, const struct row *row,
                    enum time_kind time)
{
    /* The run's model is freed before the next is read. */
    if (change->function)
        function_free(change->function);
    change->function = function_copy(row->function);
    change->sampled |= !!(row->sums.flags & FLAG_SAMPLED);
    metrics_add(&change->metrics[side], row->sums.metrics);
    if (!change->runs[side])
        change->runs[side] = g_array_new(false, true, sizeof(struct observation));
    g_array_set_size(change->runs[side], run + 1);
    g_array_index(change->runs[side], struct observation, run) = (struct observation){
        .calls = row->sums.calls,
        .total_ns = row->sums.total_ns,
        .self_ns = row->sums.self_ns,
        .running_ns = row->sums.running_ns,
        .self_running_ns = row->sums.self_running_ns,
        .time_ns = sums_total(&row->sums, time),
        .own_ns = sums_self(&row->sums, time),
        .steady_ns = steady_time(row, time),
        /* The sampler's cost follows the machine's load, and so is in the runs' scatter. */
        .probes_ns = row->terms.probes_ns - row->terms.proportional_ns,
        .sampling_ns = error_bound_of_samples(&row->terms),
    };
}

/* With --only, a caller may be judged without its callees, and so have more than all self times. */
static double work_of(const struct aggregate *whole, const GPtrArray *rows)
{
    double selves_ns = 0, longest_ns = 0;
    for (guint index = 0; index < rows->len; index++) {
        const struct sums *sums = &((const struct row *)rows->pdata[index])->sums;
        selves_ns += fmax(sums_self(sums, aggregate_work_kind(whole)), 0);
        longest_ns = fmax(longest_ns, sums_total(sums, aggregate_work_kind(whole)));
    }
    return fmax(selves_ns, longest_ns);
}

static void update_mean(double *mean, double value, unsigned count)
{
    *mean += (value - *mean) / count;
}

void comparison_add(struct comparison *comparison, enum side side, const struct model *run,
                    const GPtrArray *rows)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new(), found = g_ptr_array_new();
    g_autoptr(GHashTable) changes = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < comparison->changes->len; index++) {
        struct change *change = comparison->changes->pdata[index];
        g_ptr_array_add(known, change->function);
        g_hash_table_insert(changes, change->function, change);
    }
    for (guint index = 0; index < rows->len; index++)
        g_ptr_array_add(found, ((struct row *)rows->pdata[index])->function);

    g_autoptr(GHashTable) pairs = pairing_find(known, found);
    unsigned earlier_runs = comparison->sides[side].run_count++;
    for (guint index = 0; index < rows->len; index++) {
        struct change *change =
            g_hash_table_lookup(changes, g_hash_table_lookup(pairs, found->pdata[index]));
        if (!change) {
            change = g_new0(struct change, 1);
            g_ptr_array_add(comparison->changes, change);
        }
        observe(change, side, earlier_runs, rows->pdata[index], comparison->time);
    }

    metrics_list(comparison->metrics, run->all_metrics);
    g_array_append_val(comparison->sides[side].starts, run->start_unix_ns);
    update_mean(&comparison->sides[side].elapsed_ns, run->whole->elapsed_ns, earlier_runs + 1);
    update_mean(&comparison->sides[side].work_ns, work_of(run->whole, rows), earlier_runs + 1);
}
