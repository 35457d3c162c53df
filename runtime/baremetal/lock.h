/* The slow path: all that the runtime does besides the usual entries and exits. It works with
 * interrupts off, between two readings of the clock, and so knows what it costs. */
#ifndef SELPROF_RUNTIME_BAREMETAL_LOCK_H
#define SELPROF_RUNTIME_BAREMETAL_LOCK_H

#include "runtime/baremetal/buffer.h"

#pragma GCC visibility push(hidden)

/* Disable interrupts, read the clock and settle the frames. Fails if the buffer may not be changed
 * now, and a call that was to be recorded is then lost. Also fails for a write callback's call. */
bool selprof_lock(bool is_call);

/* Read the clock again, and book the time since the lock as the runtime's. */
void selprof_end_work(void);

/* A handler ends here once it has no call open, unless it has announced itself. */
void selprof_unlock(void);

/* Both of those. */
void selprof_finish(void);

/* An operation that does nothing else. */
void selprof_poll_clock(void);

/* The calls that a write callback makes are not the program's. */
INLINE bool is_sender(void)
{
    return state->sender == (int)active_exception() + 1;
}

/* Each operation takes a sample of the probes' cost, until they are enough even for a coarse clock:
 * this many, or half as many ticks. */
enum { MOST_COST_SAMPLES = 256 };

INLINE bool lacks_cost_samples(void)
{
    return (state->cost_samples | state->cost << 1) < MOST_COST_SAMPLES;
}

#pragma GCC visibility pop

#endif
