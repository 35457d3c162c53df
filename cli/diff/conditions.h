/* What the runs of a comparison had in common: their turns, and the machine's speed. */
#ifndef SELPROF_CLI_DIFF_CONDITIONS_H
#define SELPROF_CLI_DIFF_CONDITIONS_H

#include "cli/diff/comparison.h"

struct conditions {
    /* For each run before, the run after that shares its turn; NULL if they were not in turns. */
    unsigned *partners;
    /* For each run, the logarithm of how much longer than usual most functions took in it. They are
     * all 0 where that cannot be put down to the machine. */
    double *slowness[SIDES];
};

/* `changes` are those with a time on both sides that is long enough to matter. */
struct conditions conditions_find(const struct comparison *comparison, const GPtrArray *changes);
void conditions_clear(struct conditions *conditions);

/* Times are compared as logarithms, so that a change is a ratio. A time of 0 has one too. */
double conditions_log_of(double ns);
double conditions_time_of(double logarithm);

#endif
