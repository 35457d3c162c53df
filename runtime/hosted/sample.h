/* Sampling: sharing out time among the unclocked calls that are open. It runs beside the program's
 * threads, takes no lock and uses no thread-local storage.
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

/* Let what is open in the context stand for the time since its last sample. Gives whether an
 * unclocked call may be open. */
bool selprof_sample_context(struct context *context, uint64_t now);

/* The same for every context that is being sampled. If the program `rests`, lay them to rest. */
struct findings selprof_sample(uint64_t now, bool rests);

#pragma GCC visibility pop

#endif
