/* What is kept of a finished clocked call besides its time: the histogram and the ring. */
#ifndef SELPROF_RUNTIME_HOSTED_HISTOGRAMS_H
#define SELPROF_RUNTIME_HOSTED_HISTOGRAMS_H

#include "runtime/frames.h"
#include "runtime/hosted/throttle.h"

enum { RING_EVENTS = 1 << 14 };

#pragma GCC visibility push(hidden)

static inline void widen(uint64_t *bound, uint64_t ticks, bool downwards)
{
    uint64_t seen;
    do
        seen = __atomic_load_n(bound, __ATOMIC_RELAXED);
    while ((downwards ? ticks < seen : ticks > seen) && !port_compare_and_swap(bound, seen, ticks));
}

void selprof_add_to_histogram(const struct selprof_node *node, uint64_t ticks);

/* Also traces or throttles, as the site asks. */
void selprof_record_call(struct selprof_node *node, struct call call, unsigned label);

void selprof_trace_call(const struct path *path, uint64_t end, uint64_t ticks);

#pragma GCC visibility pop

#endif
