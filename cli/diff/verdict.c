#include "cli/diff/verdict.h"

#include <stddef.h>
#include <string.h>

#include "cli/diff/statistics.h"
#include "cli/diff/trial.h"

/* One interrupt or page fault can take this long. */
#define LEAST_CHANGE_NS 10e3
/* A smaller share of the work does not matter to the run... */
#define LEAST_WORK_SHARE 0.001
/* ...unless it is this long, and a time of this many times the other. */
#define GROSS_CHANGE_NS 1e6
#define GROSS_RATIO 10
/* Counts that vary have changed if the gap between the sides is this many times their ranges. */
#define CALLS_GAP_RANGES 10
/* A large function has this share of the work as its own. */
#define LARGE_SHARE 0.05
/* A function has changed itself if this share of its change is in its own time. */
#define LEAST_OWN_SHARE 0.25

/* The least difference between these two times that matters. */
static double least_change(const struct comparison *comparison, const double times_ns[SIDES])
{
    double work_ns =
        fmin(comparison->sides[SIDE_BEFORE].work_ns, comparison->sides[SIDE_AFTER].work_ns);
    double gross_ns = (GROSS_RATIO - 1) * fmin(times_ns[SIDE_BEFORE], times_ns[SIDE_AFTER]);
    return fmax(fmin(LEAST_WORK_SHARE * work_ns, fmax(gross_ns, GROSS_CHANGE_NS)), LEAST_CHANGE_NS);
}

/* The median keeps a disturbed run out. */
static double own_share(const struct change *change, enum side side)
{
    unsigned count = change->runs[side] ? change->runs[side]->len : 0, known = 0;
    g_autofree double *shares = g_new(double, count);
    for (unsigned run = 0; run < count; run++) {
        const struct observation *seen = change_run(change, side, run);
        if (seen->time_ns > 0)
            shares[known++] = seen->own_ns / seen->time_ns;
    }
    return known ? statistics_median(shares, known) : 0;
}

/* An unknown time counts as 0. */
static double own_rise(const struct change *change)
{
    return fmax(change->judged_ns[SIDE_AFTER], 0) * own_share(change, SIDE_AFTER) -
           fmax(change->judged_ns[SIDE_BEFORE], 0) * own_share(change, SIDE_BEFORE);
}

static void judge(const struct comparison *comparison, struct change *change, struct trial trial)
{
    trial.noise_ns = fmax(trial.noise_ns, least_change(comparison, trial.typical_ns));
    double rise_ns = trial_rise_ns(&trial);
    memcpy(change->judged_ns, trial.typical_ns, sizeof trial.typical_ns);
    change->steady = trial.steady;
    change->noise_ns = trial.noise_ns;
    change->p_value = trial.p_value;
    change->fails =
        trial_confirms(&trial) && rise_ns > trial.typical_ns[SIDE_BEFORE] * comparison->limit;
    if (!isnan(trial.p_value))
        change->verdict = !trial_confirms(&trial) ? VERDICT_NOISE
                          : rise_ns > 0           ? VERDICT_SLOWER
                                                  : VERDICT_FASTER;
}

/* Whether its time is long enough that a change in it could matter. */
static bool can_matter(const struct comparison *comparison, const struct change *change)
{
    const double *times_ns = change->judged_ns;
    return fmax(times_ns[SIDE_BEFORE], times_ns[SIDE_AFTER]) > least_change(comparison, times_ns);
}

static double size_of(const struct change *change)
{
    double size = 0;
    for (enum side side = 0; side < SIDES; side++)
        size += change->means[side].steady_ns * own_share(change, side);
    return size;
}

static double unseen_rise(const struct comparison *comparison, const struct change *change)
{
    const struct observation *mean = &change->means[SIDE_BEFORE];
    double own_ns = isnan(mean->self_running_ns) ? mean->self_ns : mean->self_running_ns;
    bool is_large = own_ns > LARGE_SHARE * comparison->sides[SIDE_BEFORE].work_ns;
    return change->verdict == VERDICT_NOISE && is_large
               ? change->noise_ns / fmax(change->judged_ns[SIDE_BEFORE], 1)
               : 0;
}

/* Tests every change that is still VERDICT_UNTESTED, and counts them. */
static void test_all(struct comparison *comparison)
{
    g_autoptr(GPtrArray) tested = g_ptr_array_new(), large = g_ptr_array_new();
    double all_ns = 0;
    for (guint index = 0; index < comparison->changes->len; index++) {
        struct change *change = comparison->changes->pdata[index];
        if (change->verdict != VERDICT_UNTESTED)
            continue;
        g_ptr_array_add(tested, change);
        if (can_matter(comparison, change)) {
            g_ptr_array_add(large, change);
            all_ns += size_of(change);
        }
    }
    comparison->tested_count = tested->len;
    struct conditions conditions = conditions_find(comparison, large);
    comparison->in_turns = conditions.partners;
    /* Half of the significance level is shared evenly and half by self time, so that a thousand
     * small functions do not hide a change in a large one. */
    for (guint index = 0; index < tested->len; index++) {
        struct change *change = tested->pdata[index];
        double weight = (1.0 / MAX(large->len, 1) + size_of(change) / fmax(all_ns, 1)) / 2;
        judge(comparison, change, trial_run(change, &conditions, fmin(weight, 1)));
        comparison->failed_count += change->fails;
        comparison->unseen_rise = fmax(comparison->unseen_rise, unseen_rise(comparison, change));
    }
    conditions_clear(&conditions);
}

/* Returns whether the function ran. */
static bool average(struct change *change, enum side side, unsigned run_count)
{
    if (change->runs[side])
        g_array_set_size(change->runs[side], run_count);
    struct observation *mean = &change->means[side];
    for (size_t figure = 0; figure < sizeof *mean; figure += sizeof(double)) {
        double sum = change->runs[side] ? 0 : NAN;
        for (unsigned run = 0; change->runs[side] && run < run_count; run++)
            sum += G_STRUCT_MEMBER(double, change_run(change, side, run), figure);
        G_STRUCT_MEMBER(double, mean, figure) = sum / run_count;
    }
    return mean->calls > 0 || mean->total_ns > 0;
}

static void compare_calls(struct change *change)
{
    double fewest[SIDES], most[SIDES], ranges = 0;
    for (enum side side = 0; side < SIDES; side++) {
        fewest[side] = change->runs[side] ? INFINITY : 0;
        most[side] = 0;
        for (unsigned run = 0; change->runs[side] && run < change->runs[side]->len; run++) {
            fewest[side] = fmin(fewest[side], change_run(change, side, run)->calls);
            most[side] = fmax(most[side], change_run(change, side, run)->calls);
        }
        ranges += most[side] - fewest[side];
    }
    double gap =
        fmax(fewest[SIDE_AFTER] - most[SIDE_BEFORE], fewest[SIDE_BEFORE] - most[SIDE_AFTER]);
    bool gross = fewest[SIDE_AFTER] > GROSS_RATIO * (most[SIDE_BEFORE] + 1) ||
                 fewest[SIDE_BEFORE] > GROSS_RATIO * (most[SIDE_AFTER] + 1);
    change->calls_vary = ranges > 0;
    change->calls_changed = gap > CALLS_GAP_RANGES * ranges || gross;
}

/* Sets the verdicts that need no test. Returns false for a function with nothing to tell. */
static bool classify(const struct comparison *comparison, struct change *change)
{
    bool ran[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        ran[side] = average(change, side, comparison->sides[side].run_count);
        change->judged_ns[side] = change->means[side].time_ns;
    }
    compare_calls(change);
    change->noise_ns = change->p_value = NAN;
    if (!change->runs[SIDE_BEFORE] || (!ran[SIDE_BEFORE] && ran[SIDE_AFTER]))
        change->verdict = VERDICT_NEW;
    else if (!change->runs[SIDE_AFTER] || (ran[SIDE_BEFORE] && !ran[SIDE_AFTER]))
        change->verdict = VERDICT_VANISHED;
    else if (change->means[SIDE_BEFORE].total_ns + change->means[SIDE_AFTER].total_ns > 0)
        change->verdict = VERDICT_UNTESTED;
    else
        change->verdict = VERDICT_UNTIMED;
    return change->verdict != VERDICT_UNTIMED || ran[SIDE_BEFORE];
}

/* An unknown figure counts as 0. */
static double rise_of(double before, double after)
{
    return fmax(after, 0) - fmax(before, 0);
}

enum rank {
    RANK_SLOWER_ITSELF,
    RANK_SLOWER_BY_CALLEES,
    RANK_FASTER,
    RANK_CALLS_CHANGED,
    RANK_OTHER
};

static enum rank rank_of(const struct comparison *comparison, const struct change *change)
{
    double rise_ns = rise_of(change->judged_ns[SIDE_BEFORE], change->judged_ns[SIDE_AFTER]);
    bool has_verdict = change->verdict < VERDICT_UNTESTED || change->fails;
    if (!has_verdict || fabs(rise_ns) < least_change(comparison, change->judged_ns))
        return verdict_is_change(change) ? RANK_CALLS_CHANGED : RANK_OTHER;
    if (rise_ns < 0)
        return RANK_FASTER;
    return change->own_rise_ns > LEAST_OWN_SHARE * rise_ns ? RANK_SLOWER_ITSELF
                                                           : RANK_SLOWER_BY_CALLEES;
}

static int compare_changes(const void *left, const void *right, void *comparison)
{
    const struct change *one = *(struct change *const *)left;
    const struct change *other = *(struct change *const *)right;
    const double criteria[] = {
        (int)rank_of(comparison, one) - (int)rank_of(comparison, other),
        other->fails - one->fails,
        (int)one->verdict - (int)other->verdict,
        fabs(other->own_rise_ns) - fabs(one->own_rise_ns),
        fabs(rise_of(other->means[SIDE_BEFORE].calls, other->means[SIDE_AFTER].calls)) -
            fabs(rise_of(one->means[SIDE_BEFORE].calls, one->means[SIDE_AFTER].calls)),
    };
    for (unsigned index = 0; index < G_N_ELEMENTS(criteria); index++)
        if (criteria[index])
            return criteria[index] > 0 ? 1 : -1;
    return strcmp(one->function->symbol, other->function->symbol);
}

void verdict_give_all(struct comparison *comparison, double limit)
{
    comparison->limit = limit;
    for (guint index = comparison->changes->len; index--;)
        if (!classify(comparison, comparison->changes->pdata[index]))
            g_ptr_array_remove_index_fast(comparison->changes, index);
    test_all(comparison);
    for (guint index = 0; index < comparison->changes->len; index++) {
        struct change *change = comparison->changes->pdata[index];
        change->own_rise_ns = own_rise(change);
    }
    g_ptr_array_sort_with_data(comparison->changes, compare_changes, comparison);
}
