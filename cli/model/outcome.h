/* What became of the calls of each node of a stack, as docs/format.md sets out. */
#ifndef SELPROF_CLI_MODEL_OUTCOME_H
#define SELPROF_CLI_MODEL_OUTCOME_H

#include "cli/read/profile.h"

/* Times are in ticks. */
struct outcome {
    uint64_t calls, open, unwound;
    uint64_t unclocked;           /* finished calls that had a node, but no clock */
    double total, self;           /* with the open calls */
    double running, self_running; /* the parts of those on a processor */
    uint32_t frames;
    bool reenters; /* its function is already open, so it adds nothing to the total */
    bool on_chain; /* it is the current node, or leads to it */

    /* How far the times rest on samples; extrapolation.h sets these. */
    double sample_squares, running_squares, sample_gap;
    double doubt;       /* a bound that does not shrink in a sum */
    uint64_t unsampled; /* the unclocked calls that nothing has timed */
    bool has_sampled_self, is_disputed, was_starved;
};

/* The last tick at which the process is known to have run. */
uint64_t outcome_end(const struct profile *profile);

/* One for each of the stack's nodes. The caller frees them. */
struct outcome *outcome_derive(const struct profile *profile, const struct profile_stack *stack,
                               uint64_t end);

/* Sets their running times, once the others are final. */
void outcome_split(const struct profile_stack *stack, uint64_t end, struct outcome *outcomes);

#endif
