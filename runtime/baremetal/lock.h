/* The slow path: all that the runtime does besides the usual entries and exits. It works with
 * interrupts off, between two readings of the clock, and so knows what it costs. */
#ifndef SELPROF_RUNTIME_BAREMETAL_LOCK_H
#define SELPROF_RUNTIME_BAREMETAL_LOCK_H

#include "runtime/baremetal/buffer.h"

#pragma GCC visibility push(hidden)

/* Disable interrupts, read the clock and settle the frames. Gives what selprof_unlock() needs; or
 * LOCK_FAILED, if the buffer may not be changed now. If a call was to be recorded, it is then lost.
 */
enum { LOCK_FAILED = 2 };
uint32_t selprof_lock(bool is_call);

/* Read the clock again, and book the time since the lock as the runtime's. */
void selprof_end_work(void);

void selprof_unlock(uint32_t mask);

/* Both of those. */
void selprof_finish(uint32_t mask);

/* An operation that does nothing else. */
void selprof_poll_clock(void);

void selprof_settle_frames(void);

/* Each operation takes a sample of the probes' cost, until they are enough even for a coarse clock.
 */
enum { MOST_COST_SAMPLES = 256, ENOUGH_COST_TICKS = 128 };

INLINE bool lacks_cost_samples(void)
{
    return state->cost_samples < MOST_COST_SAMPLES && state->cost < ENOUGH_COST_TICKS;
}

/* The ends of an operation, outside its readings, take about as long as a call's probes. */
INLINE void selprof_count_ends(void)
{
    if (running_context)
        running_context->probes++;
}

/* The calls that a write callback makes are not the program's. */
INLINE bool is_sender(void)
{
    return state->sender == active_exception() + 1 && state->sending_task == state->task_id;
}

#pragma GCC visibility pop

#endif
