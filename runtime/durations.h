/* What is kept of a finished clocked call besides its time: the histogram and the ring. */
#ifndef SELPROF_RUNTIME_DURATIONS_H
#define SELPROF_RUNTIME_DURATIONS_H

#include "runtime/pace.h"
#include "runtime/paths.h"

#pragma GCC visibility push(hidden)

struct call {
    uint64_t end, ticks, self;
};

/* Everything that record_call does, for the calls that its short way does not serve. */
PORT_PROBE void selprof_record_call_with_care(struct selprof_node *node, uint64_t ticks);

PORT_PROBE void selprof_trace_call(const struct selprof_node *node, uint64_t end, uint64_t ticks);

static inline __attribute__((always_inline)) void
record_call(struct stack *stack, struct selprof_node *node, struct selprof_path *path,
            struct call call)
{
    struct selprof_durations *durations = at(path->durations);
    unsigned bucket = selprof_bucket(call.ticks);
    selprof_offset row = durations->rows[bucket / SELPROF_ROW_BUCKETS];
    port_add(&path->clocked_calls, 1);
    if (__builtin_expect(row && call.ticks >= durations->shortest &&
                             call.ticks <= durations->longest && !path->unclocked_before,
                         1))
        port_add((uint64_t *)at(row) + bucket % SELPROF_ROW_BUCKETS, 1);
    else
        selprof_record_call_with_care(node, call.ticks);

    if (path->site_flags & SELPROF_SITE_TIMED) {
        if (__builtin_expect(path->site_flags & SELPROF_SITE_TRACED, 0))
            selprof_trace_call(node, call.end, call.ticks);
        return;
    }
    /* A recursive call is as short as its own level: each level pays for the clock. */
    uint64_t length = path->flags & SELPROF_PATH_RECURSIVE ? call.self : call.ticks;
    durations->recent_ticks += length;
    if (__builtin_expect((int32_t)--durations->until_review <= 0 || durations->skip, 0))
        selprof_pace(stack, node, length);
}

#pragma GCC visibility pop

#endif
