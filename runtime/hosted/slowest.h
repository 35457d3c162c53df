/* The longest calls of each function, on each context. */
#ifndef SELPROF_RUNTIME_HOSTED_SLOWEST_H
#define SELPROF_RUNTIME_HOSTED_SLOWEST_H

#include "runtime/port.h"

#pragma GCC visibility push(hidden)

/* The call has just ended, is longer than its histogram's `ordinary`, and is not yet in the ring.
 */
void selprof_keep_slow_call(const struct path *path, const struct call *call, unsigned label);

/* The context's `waited` is about to grow, within a clocked call of this path. */
void selprof_note_first_wait(const struct context *context, const struct path *path);

#pragma GCC visibility pop

/* Of SELPROF_SLOWEST calls. */
static inline struct selprof_slow_call *shortest_call(struct selprof_slow_call *calls)
{
    struct selprof_slow_call *shortest = calls;
    for (const struct selprof_slow_call *end = calls + SELPROF_SLOWEST; ++calls < end;) {
        if (calls->ticks < shortest->ticks)
            shortest = calls;
    }
    return shortest;
}

#endif
