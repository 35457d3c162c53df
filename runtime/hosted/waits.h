/* Waiting: the time for which a context's calls were open, but not on a processor.
 *
 * A *gap* is the time between two of a context's clocked entries or exits. No wait fits into a
 * short gap. At the end of a longer one the thread may *check* its processor clock, and what that
 * clock lacks since the last check goes to the innermost clocked call. A check is a system call,
 * so it is made only now and then, and wherever waits have been found before. */
#ifndef SELPROF_RUNTIME_HOSTED_WAITS_H
#define SELPROF_RUNTIME_HOSTED_WAITS_H

#include "runtime/frames.h"

#pragma GCC visibility push(hidden)

/* In ticks. */
extern int64_t selprof_short_gap;

void selprof_prepare_waits(void);

static inline bool ends_long_gap(const struct context *context, uint64_t now)
{
    return (int64_t)(now - context->recorded.latest) > selprof_short_gap;
}

void selprof_end_gap_at_entry(struct context *context, uint64_t start);

/* Before the top call is given an end that lies well in the past. Needs signals blocked. */
void selprof_end_gap_in_past(struct context *context, uint64_t end);

/* The running context has just pushed a frame with this start. */
static inline __attribute__((always_inline)) void note_entry(struct context *context,
                                                             uint64_t start)
{
    if (__builtin_expect(ends_long_gap(context, start), 0))
        selprof_end_gap_at_entry(context, start);
    else
        context->recorded.latest = start;
}

/* The path of the innermost clocked call among the first `depth`; or NULL. Needs no lock. */
struct path *selprof_innermost_clocked(const struct context *context, uint32_t depth);

/* The sampler and the owner both add to it. */
static inline void add_waiting(struct path *path, int64_t ticks)
{
    if (path && ticks)
        __atomic_fetch_add(&path->recorded.waiting, ticks, __ATOMIC_RELAXED);
}

/* The calling thread has just got this record, and has used so much processor time. */
void selprof_begin_checks(struct thread *thread, uint64_t cpu_ns);

/* The running context may have changed. One that no thread runs on waits. */
void selprof_note_switch(void);

/* Bring a thread's record up to date with a reading of its processor clock, unless that is 0. */
void selprof_note_cpu(struct thread *thread, uint64_t cpu_ns);

/* Set the context's `ran_until` by a reading of its runner's clock, and give it. */
uint64_t selprof_find_stop(struct context *context, const struct thread *runner, uint64_t cpu_ns,
                           uint64_t now);

/* With the lock held, as the process ends: do both for all threads and contexts. */
void selprof_settle_waits(uint64_t now);

#pragma GCC visibility pop

#endif
