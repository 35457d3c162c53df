#include "cli/diff/verdict.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "cli/diff/statistics.h"
#include "cli/model/error_bound.h"

#define TESTS_PER_FUNCTION 2
#define STEADY_TRIM 0.2
/* A histogram's buckets are up to 3% wide, which hides a deviation of about this share. */
#define BUCKET_DEVIATION 0.01
/* Capped times are used only if they make up more than this share of the total. */
#define LEAST_STEADY_SHARE 0.5

#define FIGURE(member) offsetof(struct observation, member)

/* What to compare, and how. */
struct measure {
    size_t figure;
    double trim, resolution;
};

struct test {
    double before_ns, after_ns, noise_ns, p_value;
};

static struct sample sample_of(const GArray *runs, size_t figure, double trim)
{
    g_autofree double *values = g_new(double, runs->len);
    for (guint index = 0; index < runs->len; index++)
        values[index] =
            G_STRUCT_MEMBER(double, &g_array_index(runs, struct observation, index), figure);
    return statistics_sample(values, runs->len, trim);
}

/* `weight` is the test's share of the significance level, as in a weighted Bonferroni correction.
 */
static struct test run_test(const struct change *change, struct measure measure, double weight)
{
    struct sample samples[SIDES];
    double probes_ns[SIDES], sampling_ns[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        samples[side] = sample_of(change->runs[side], measure.figure, measure.trim);
        probes_ns[side] = sample_of(change->runs[side], FIGURE(probes_ns), measure.trim).mean;
        sampling_ns[side] = change->means[side].sampling_ns;
    }
    struct test test = {samples[SIDE_BEFORE].mean, samples[SIDE_AFTER].mean, .p_value = NAN};
    double bias_ns = fabs(probes_ns[SIDE_AFTER] - probes_ns[SIDE_BEFORE]);
    double both_ns = hypot(sampling_ns[SIDE_BEFORE], sampling_ns[SIDE_AFTER]);
    struct difference difference = statistics_difference(
        samples[SIDE_BEFORE], samples[SIDE_AFTER],
        fmax(both_ns / G_SQRT2 / ERROR_SAMPLING_DEVIATIONS, measure.resolution * test.before_ns));
    if (difference.degrees_of_freedom) {
        double difference_ns = fmax(fabs(test.after_ns - test.before_ns) - bias_ns, 0);
        test.p_value = fmin(statistics_p_value(difference, difference_ns) / weight, 1);
        test.noise_ns =
            bias_ns + statistics_critical_difference(difference, VERDICT_SIGNIFICANCE * weight);
    } else {
        test.noise_ns = bias_ns + both_ns;
    }
    return test;
}

static bool is_significant(struct test test)
{
    return fabs(test.after_ns - test.before_ns) > test.noise_ns;
}

/* Whether the capped times are known, and are most of the total in some run. */
static bool can_cap(const struct change *change)
{
    bool tells = false;
    for (enum side side = 0; side < SIDES; side++) {
        for (guint index = 0; index < change->runs[side]->len; index++) {
            const struct observation *run =
                &g_array_index(change->runs[side], struct observation, index);
            if (isnan(run->capped_ns))
                return false;
            tells |= run->capped_ns > LEAST_STEADY_SHARE * run->total_ns;
        }
    }
    return tells;
}

/* Work that only moved between the slowest calls and the others changes no total. So the change of
 * the totals, with its noise, must cover at least half of the steady change. */
static bool totals_allow(struct test total, struct test steady)
{
    double rise_ns = steady.after_ns - steady.before_ns;
    return (total.after_ns - total.before_ns + copysign(total.noise_ns, rise_ns)) / rise_ns > 0.5;
}

static void judge(struct change *change, double weight, double limit)
{
    struct test test = run_test(change, (struct measure){.figure = FIGURE(total_ns)}, weight);
    bool tested = !isnan(test.p_value);
    if (tested && !is_significant(test)) {
        struct measure measure =
            can_cap(change) ? (struct measure){FIGURE(capped_ns), STEADY_TRIM, BUCKET_DEVIATION}
                            : (struct measure){FIGURE(total_ns), STEADY_TRIM, 0};
        struct test steady = run_test(change, measure, weight);
        change->steady = is_significant(steady) && totals_allow(test, steady);
        test = change->steady ? steady : test;
    }
    change->judged_ns[SIDE_BEFORE] = test.before_ns;
    change->judged_ns[SIDE_AFTER] = test.after_ns;
    change->noise_ns = test.noise_ns;
    change->p_value = test.p_value;
    change->fails = is_significant(test) && test.after_ns - test.before_ns > test.before_ns * limit;
    if (tested)
        change->verdict = !is_significant(test)            ? VERDICT_NOISE
                          : test.after_ns > test.before_ns ? VERDICT_SLOWER
                                                           : VERDICT_FASTER;
}

static double size_of(const struct change *change)
{
    return change->means[SIDE_BEFORE].total_ns + change->means[SIDE_AFTER].total_ns;
}

/* Tests every change that is still VERDICT_UNTESTED, and counts them. */
static void test_all(struct comparison *comparison)
{
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    double all_ns = 0;
    for (guint index = 0; index < comparison->changes->len; index++) {
        struct change *change = comparison->changes->pdata[index];
        if (change->verdict == VERDICT_UNTESTED) {
            g_ptr_array_add(tested, change);
            all_ns += size_of(change);
        }
    }
    comparison->tested_count = tested->len;
    /* Half of the significance level is shared evenly and half by time, so that a thousand small
     * functions do not hide a change in a large one. */
    for (guint index = 0; index < tested->len; index++) {
        struct change *change = tested->pdata[index];
        double share = (1.0 / tested->len + size_of(change) / all_ns) / 2;
        judge(change, share / TESTS_PER_FUNCTION, comparison->limit);
        comparison->failed_count += change->fails;
    }
}

/* Returns whether the function ran. */
static bool average(struct change *change, enum side side, unsigned run_count)
{
    GArray *runs = change->runs[side];
    struct observation *mean = &change->means[side];
    if (!runs) {
        mean->calls = mean->total_ns = mean->self_ns = NAN;
        return false;
    }
    g_array_set_size(runs, run_count);
    for (guint index = 0; index < run_count; index++) {
        const struct observation *run = &g_array_index(runs, struct observation, index);
        mean->calls += run->calls;
        mean->total_ns += run->total_ns;
        mean->self_ns += run->self_ns;
        mean->sampling_ns += run->sampling_ns;
    }
    mean->calls /= run_count;
    mean->total_ns /= run_count;
    mean->self_ns /= run_count;
    mean->sampling_ns /= run_count;
    return mean->calls || mean->total_ns > 0;
}

/* Sets the verdicts that need no test. Returns false for a function with nothing to tell. */
static bool classify(const struct comparison *comparison, struct change *change)
{
    bool ran[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        ran[side] = average(change, side, comparison->sides[side].run_count);
        change->judged_ns[side] = change->means[side].total_ns;
    }
    change->noise_ns = change->p_value = NAN;
    if (!change->runs[SIDE_BEFORE] || (!ran[SIDE_BEFORE] && ran[SIDE_AFTER]))
        change->verdict = VERDICT_NEW;
    else if (!change->runs[SIDE_AFTER] || (ran[SIDE_BEFORE] && !ran[SIDE_AFTER]))
        change->verdict = VERDICT_VANISHED;
    else if (change->judged_ns[SIDE_BEFORE] + change->judged_ns[SIDE_AFTER] > 0)
        change->verdict = VERDICT_UNTESTED;
    else
        change->verdict = VERDICT_UNTIMED;
    return change->verdict != VERDICT_UNTIMED || ran[SIDE_BEFORE];
}

/* An unknown figure counts as 0. */
static double absolute_change(double before, double after)
{
    return fabs(fmax(after, 0) - fmax(before, 0));
}

static int compare_changes(const void *left, const void *right)
{
    const struct change *one = *(struct change *const *)left;
    const struct change *other = *(struct change *const *)right;
    const double criteria[] = {
        other->fails - one->fails,
        (int)one->verdict - (int)other->verdict,
        absolute_change(other->judged_ns[SIDE_BEFORE], other->judged_ns[SIDE_AFTER]) -
            absolute_change(one->judged_ns[SIDE_BEFORE], one->judged_ns[SIDE_AFTER]),
        absolute_change(other->means[SIDE_BEFORE].calls, other->means[SIDE_AFTER].calls) -
            absolute_change(one->means[SIDE_BEFORE].calls, one->means[SIDE_AFTER].calls),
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
    g_ptr_array_sort(comparison->changes, compare_changes);
}
