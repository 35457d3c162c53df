/* The statistical tests of one function's time. */
#ifndef SELPROF_CLI_DIFF_TRIAL_H
#define SELPROF_CLI_DIFF_TRIAL_H

#include "cli/diff/conditions.h"

/* The family-wise significance level: the probability that noise alone makes any function slower or
 * faster. */
#define TRIAL_SIGNIFICANCE 0.05

struct trial {
    double typical_ns[SIDES]; /* geometric means */
    double noise_ns;          /* the least difference between those that would be confirmed */
    double p_value;           /* NAN with one run a side */
    bool steady;              /* these are steady times */
};

/* The test that tells most. `weight` is the function's share of the significance level, as in a
 * weighted Bonferroni correction. */
struct trial trial_run(const struct change *change, const struct conditions *conditions,
                       double weight);

static inline double trial_rise_ns(const struct trial *trial)
{
    return trial->typical_ns[SIDE_AFTER] - trial->typical_ns[SIDE_BEFORE];
}

static inline bool trial_confirms(const struct trial *trial)
{
    return fabs(trial_rise_ns(trial)) > trial->noise_ns;
}

#endif
