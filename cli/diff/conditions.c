#include "cli/diff/conditions.h"

#include "cli/diff/statistics.h"

/* Added to each time before its logarithm is taken. */
#define SHIFT_NS 1000.0
/* The median of fewer functions could follow one change in the program. */
#define LEAST_WITNESSES 8
/* If the sides differ in slowness with a p-value below this, the builds do. */
#define SHIFT_SIGNIFICANCE 0.01

double conditions_log_of(double ns)
{
    return log(fmax(ns, 0) + SHIFT_NS);
}

double conditions_time_of(double logarithm)
{
    return fmax(exp(logarithm) - SHIFT_NS, 0);
}

struct start {
    uint64_t unix_ns;
    enum side side;
    unsigned run;
};

static int compare_starts(const void *left, const void *right)
{
    const struct start *one = left, *other = right;
    return (one->unix_ns > other->unix_ns) - (one->unix_ns < other->unix_ns);
}

/* A turn is one run of each side, in either order. */
static unsigned *find_partners(const struct comparison *comparison)
{
    unsigned count = comparison->sides[SIDE_BEFORE].run_count;
    if (count < 2 || count != comparison->sides[SIDE_AFTER].run_count)
        return NULL;
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(struct start));
    for (enum side side = 0; side < SIDES; side++) {
        for (unsigned run = 0; run < count; run++) {
            uint64_t unix_ns = g_array_index(comparison->sides[side].starts, uint64_t, run);
            g_array_append_vals(starts, &(struct start){unix_ns, side, run}, 1);
        }
    }
    g_array_sort(starts, compare_starts);
    g_autofree unsigned *partners = g_new(unsigned, count);
    for (guint index = 0; index < starts->len; index += SIDES) {
        const struct start *turn = &g_array_index(starts, struct start, index);
        if (turn[0].side == turn[1].side)
            return NULL;
        bool before_leads = turn[0].side == SIDE_BEFORE;
        partners[turn[!before_leads].run] = turn[before_leads].run;
    }
    return g_steal_pointer(&partners);
}

/* Callers are no witnesses, as one slower function makes many of them slower. */
static bool is_witness(const struct change *change)
{
    const struct observation *mean = &change->means[SIDE_BEFORE];
    return mean->own_ns > mean->time_ns / 2;
}

static double usual_log_of(const struct change *change)
{
    double sum = 0;
    for (enum side side = 0; side < SIDES; side++)
        for (unsigned run = 0; run < change->runs[side]->len; run++)
            sum += conditions_log_of(change_run(change, side, run)->steady_ns);
    return sum / (change->runs[SIDE_BEFORE]->len + change->runs[SIDE_AFTER]->len);
}

static void measure_slowness(const struct comparison *comparison, const GPtrArray *witnesses,
                             struct conditions *conditions)
{
    g_autofree double *usual = g_new(double, witnesses->len);
    g_autofree double *excesses = g_new(double, witnesses->len);
    for (guint index = 0; index < witnesses->len; index++)
        usual[index] = usual_log_of(witnesses->pdata[index]);
    for (enum side side = 0; side < SIDES; side++) {
        for (unsigned run = 0; run < comparison->sides[side].run_count; run++) {
            for (guint index = 0; index < witnesses->len; index++) {
                double steady_ns = change_run(witnesses->pdata[index], side, run)->steady_ns;
                excesses[index] = conditions_log_of(steady_ns) - usual[index];
            }
            conditions->slowness[side][run] = statistics_median(excesses, witnesses->len);
        }
    }
}

static bool is_clear(struct difference difference)
{
    return !difference.degrees_of_freedom ||
           statistics_p_value(difference, fabs(difference.mean)) < SHIFT_SIGNIFICANCE;
}

static bool builds_differ(const struct comparison *comparison, const struct conditions *conditions)
{
    struct sample samples[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        unsigned count = comparison->sides[side].run_count;
        g_autofree double *copy = g_memdup(conditions->slowness[side], count * sizeof *copy);
        samples[side] = statistics_sample(copy, count, 0);
    }
    if (is_clear(statistics_unpaired(samples[SIDE_BEFORE], samples[SIDE_AFTER], 0)))
        return true;
    if (!conditions->partners)
        return false;
    unsigned count = comparison->sides[SIDE_BEFORE].run_count;
    g_autofree double *rises = g_new(double, count);
    for (unsigned run = 0; run < count; run++)
        rises[run] = conditions->slowness[SIDE_AFTER][conditions->partners[run]] -
                     conditions->slowness[SIDE_BEFORE][run];
    return is_clear(statistics_paired(statistics_sample(rises, count, 0), 0));
}

struct conditions conditions_find(const struct comparison *comparison, const GPtrArray *changes)
{
    struct conditions conditions = {.partners = find_partners(comparison)};
    for (enum side side = 0; side < SIDES; side++)
        conditions.slowness[side] = g_new0(double, comparison->sides[side].run_count);
    g_autoptr(GPtrArray) witnesses = g_ptr_array_new();
    for (guint index = 0; index < changes->len; index++)
        if (is_witness(changes->pdata[index]))
            g_ptr_array_add(witnesses, changes->pdata[index]);
    if (witnesses->len < LEAST_WITNESSES)
        return conditions;
    measure_slowness(comparison, witnesses, &conditions);
    if (builds_differ(comparison, &conditions))
        for (enum side side = 0; side < SIDES; side++)
            memset(conditions.slowness[side], 0,
                   comparison->sides[side].run_count * sizeof(double));
    return conditions;
}

void conditions_clear(struct conditions *conditions)
{
    g_free(conditions->partners);
    for (enum side side = 0; side < SIDES; side++)
        g_free(conditions->slowness[side]);
}
