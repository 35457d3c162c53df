/* Sampling: sharing out time among the unclocked calls that are open. It runs beside the program's
 * threads, takes no lock and uses no thread-local storage.
 *
 * A sampler that needs the thread's processor may get it only when the thread blocks, and would
 * then find it always at the same place. So a late sample gets only the wait that it sees. The
 * running time that it missed goes to the next sample that finds the thread running.
 *
 * A context that is laid to rest needs few samples or none, because its next probe comes to the
 * runtime: the slots are emptied, and the exit of an unclocked call finds the node marked as
 * clocked. The owner then takes one sample for all of the rest. */
#ifndef SELPROF_RUNTIME_HOSTED_SAMPLE_H
#define SELPROF_RUNTIME_HOSTED_SAMPLE_H

#include "runtime/hosted/contexts.h"

#pragma GCC visibility push(hidden)

struct findings {
    uint64_t hot_calls; /* about so many went unclocked since the last sample */
    bool is_needed;     /* a resting context still wants a look now and then */
};

/* A slow clock has few ticks in a sample, so this rounds up. */
static inline uint64_t coarse_square(uint64_t ticks)
{
    uint64_t coarse = (ticks >> SELPROF_SQUARE_SHIFT) + 1;
    return coarse * coarse;
}

/* The context's next sample stands for the time from now on. */
void selprof_begin_sampling(struct context *context, uint64_t now);

/* By its owner: let what is open in the context stand for the time since its last sample. */
void selprof_sample_rest(struct context *context, uint64_t now);

/* Sample every context that is being sampled, as was `due` at that time. If the program `rests`,
 * lay them to rest. */
struct findings selprof_sample(uint64_t due, uint64_t now, bool rests);

#pragma GCC visibility pop

#endif
