#include "cli/diff/trial.h"

#include "cli/diff/statistics.h"
#include "cli/model/error_bound.h"

/* Runs that agree more closely than this do so by luck, or within a bucket of the histogram. */
#define LEAST_DEVIATION 0.01
/* A steady time speaks for the total only if it is more than this share of it in some run. */
#define LEAST_STEADY_SHARE 0.25
/* Whatever the estimate of the probes' cost, the rest is taken to be at least this share. */
#define LEAST_NET_SHARE 0.1
/* Where no test confirms a change, steady times are shown only if their noise is this many times
 * less. */
#define MUCH_SHARPER 2
/* Keeps the noise of two runs a side a number. */
#define LARGEST_LOGARITHM 12.0

/* The plainest first. */
static const struct method {
    bool steady, paired;
    double trim;
} methods[] = {
    {.steady = false},
    {.steady = false, .paired = true},
    {.steady = true},
    {.steady = true, .paired = true},
    {.steady = true, .trim = 0.2},
};

static bool applies(const struct method *method, const struct conditions *conditions)
{
    return !method->paired || conditions->partners;
}

static double *logarithms_of(const struct change *change, enum side side,
                             const struct method *method, const struct conditions *conditions)
{
    double *values = g_new(double, change->runs[side]->len);
    for (unsigned run = 0; run < change->runs[side]->len; run++) {
        const struct observation *seen = change_run(change, side, run);
        values[run] = method->steady
                          ? conditions_log_of(seen->steady_ns) - conditions->slowness[side][run]
                          : conditions_log_of(seen->time_ns);
    }
    return values;
}

/* How much of a rise in the logarithm comes from a larger share of probes in the time. */
static double probe_bias(const struct change *change)
{
    double net_shares[SIDES];
    for (enum side side = 0; side < SIDES; side++) {
        const struct observation *mean = &change->means[side];
        net_shares[side] = fmax(1 - mean->probes_ns / mean->steady_ns, LEAST_NET_SHARE);
    }
    return log(net_shares[SIDE_BEFORE] / net_shares[SIDE_AFTER]);
}

/* The standard deviation of a run's logarithm that sampling alone explains. */
static double sampling_deviation(const struct change *change)
{
    double sum_of_squares = 0;
    for (enum side side = 0; side < SIDES; side++) {
        const struct observation *mean = &change->means[side];
        double error = conditions_log_of(mean->total_ns + mean->sampling_ns) -
                       conditions_log_of(mean->total_ns);
        sum_of_squares += pow(error / ERROR_SAMPLING_DEVIATIONS, 2);
    }
    return sqrt(sum_of_squares / SIDES);
}

/* Also sets the mean logarithm of each side. */
static struct difference compare(const struct change *change, const struct method *method,
                                 const struct conditions *conditions, double means[SIDES])
{
    g_autofree double *before = logarithms_of(change, SIDE_BEFORE, method, conditions);
    g_autofree double *after = logarithms_of(change, SIDE_AFTER, method, conditions);
    unsigned count = change->runs[SIDE_BEFORE]->len;
    g_autofree double *rises = g_new(double, count);
    bool paired = method->paired && conditions->partners;
    for (unsigned run = 0; paired && run < count; run++)
        rises[run] = after[conditions->partners[run]] - before[run];

    struct sample one = statistics_sample(before, count, method->trim);
    struct sample other = statistics_sample(after, change->runs[SIDE_AFTER]->len, method->trim);
    means[SIDE_BEFORE] = one.mean;
    means[SIDE_AFTER] = other.mean;
    double least_deviation = fmax(sampling_deviation(change), LEAST_DEVIATION);
    return paired ? statistics_paired(statistics_sample(rises, count, 0), least_deviation)
                  : statistics_unpaired(one, other, least_deviation);
}

static struct trial run_test(const struct change *change, const struct method *method,
                             const struct conditions *conditions, double weight)
{
    double means[SIDES];
    struct difference difference = compare(change, method, conditions, means);
    struct trial trial = {
        .typical_ns = {conditions_time_of(means[SIDE_BEFORE]),
                       conditions_time_of(means[SIDE_AFTER])},
        .p_value = NAN,
        .steady = method->steady,
    };
    double direction = copysign(1, difference.mean);
    double bias = fmax(direction * probe_bias(change), 0);
    double noise = bias + ERROR_SAMPLING_DEVIATIONS * difference.standard_error;
    if (difference.degrees_of_freedom) {
        double unexplained = fmax(fabs(difference.mean) - bias, 0);
        trial.p_value = fmin(statistics_p_value(difference, unexplained) / weight, 1);
        noise = bias + statistics_critical_difference(difference, TRIAL_SIGNIFICANCE * weight);
    }
    trial.noise_ns =
        exp(means[SIDE_BEFORE]) * fabs(expm1(direction * fmin(noise, LARGEST_LOGARITHM)));
    return trial;
}

static bool steady_time_tells(const struct change *change)
{
    for (enum side side = 0; side < SIDES; side++) {
        for (unsigned run = 0; run < change->runs[side]->len; run++) {
            const struct observation *seen = change_run(change, side, run);
            if (seen->steady_ns > LEAST_STEADY_SHARE * seen->time_ns)
                return true;
        }
    }
    return false;
}

/* Work that only moved between the slowest calls and the others changes no total. So the change of
 * the totals, with its noise, must cover at least half of the steady change. */
static bool totals_allow(const struct trial *total, const struct trial *steady)
{
    double rise_ns = trial_rise_ns(steady);
    return (trial_rise_ns(total) + copysign(total->noise_ns, rise_ns)) / rise_ns > 0.5;
}

static double noise_share(const struct trial *trial)
{
    return trial->noise_ns / fmax(trial->typical_ns[SIDE_BEFORE], 1);
}

/* The best of the tests on one time: the first to confirm a change, or else the one that would
 * have confirmed the least. */
static struct trial best_test(const struct change *change, bool steady,
                              const struct conditions *conditions, double weight)
{
    struct trial best = {.noise_ns = INFINITY};
    for (unsigned index = 0; index < G_N_ELEMENTS(methods) && !trial_confirms(&best); index++) {
        if (methods[index].steady != steady || !applies(&methods[index], conditions))
            continue;
        struct trial trial = run_test(change, &methods[index], conditions, weight);
        if (trial_confirms(&trial) || noise_share(&trial) < noise_share(&best))
            best = trial;
    }
    return best;
}

struct trial trial_run(const struct change *change, const struct conditions *conditions,
                       double weight)
{
    unsigned count = 0;
    for (unsigned index = 0; index < G_N_ELEMENTS(methods); index++)
        count += applies(&methods[index], conditions);
    struct trial total = best_test(change, false, conditions, weight / count);
    if (isnan(total.p_value) || trial_confirms(&total) || !steady_time_tells(change))
        return total;
    struct trial steady = best_test(change, true, conditions, weight / count);
    if (trial_confirms(&steady))
        return totals_allow(&total, &steady) ? steady : total;
    return noise_share(&steady) < noise_share(&total) / MUCH_SHARPER ? steady : total;
}
