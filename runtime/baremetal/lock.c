#include "runtime/baremetal/lock.h"

/* The instructions of a call's two probes on their fast path, besides the clock's. The tests hold
 * the stated overhead to the measured one. */
enum { COST_INSTRUCTIONS = HAS_THUMB_2 ? 90 : 160 };

INLINE uint32_t read_clock(void)
{
    return selprof_firmware.clock() & state->clock_mask;
}

SHARED void selprof_settle_frames(void)
{
    context_record *context = running_context;
    if (!context)
        return;
    for (frame_record *frame = top_frame(context); frame->token; frame--) {
        frame->token = 0;
        frame->start = state->epoch + (uint32_t)frame->start;
        frame->excluded = context->excluded;
    }
}

/* Gives the ticks since the last reading, which go to the innermost call. */
COLD uint32_t advance_clock(void)
{
    uint32_t reading = read_clock();
    uint32_t passed = (reading - state->reading) & state->clock_mask;
    if (reading < state->reading)
        state->epoch += (uint64_t)state->clock_mask + 1;
    state->reading = reading;
    state->now = state->epoch + reading;
    if (running_context)
        selprof_add(&((path_record *)at(running_context->current))->running, passed);
    return passed;
}

SHARED uint32_t selprof_lock(bool is_call)
{
    if (!is_privileged())
        return LOCK_FAILED;
    uint32_t mask = disable_interrupts();
    /* The firmware's clock may need its variables, and the start-up code sets this with them. */
    static volatile uint32_t has_data = GATE_OPEN;
    if (!is_open()) {
        if (has_data != GATE_OPEN) {
            restore_interrupts(mask);
            return LOCK_FAILED;
        }
        selprof_open_profile();
    }
    uint32_t gate = state->gate;
    if (gate >= GATE_NEW) {
        state->gate = active_exception();
        signal_fence();
        if (is_thread_unprivileged())
            state->flags |= SELPROF_FIRMWARE_UNPRIVILEGED;
        selprof_settle_frames();
        advance_clock();
        if (gate == GATE_NEW)
            state->start = state->now;
        return mask;
    }
    /* Else the firmware's clock has called a selected function, which the program did not. */
    if (is_call && gate != active_exception())
        selprof_drop_call(SELPROF_FIRMWARE_UNGUARDED);
    restore_interrupts(mask);
    return LOCK_FAILED;
}

/* The fast path has no time to clock itself. So this clocks the like of it: two readings of the
 * clock, and as many loads, stores and branches. */
INLINE void sample_cost(void)
{
    enum { ROUND_INSTRUCTIONS = 5 };
    uint32_t (*clock)(void) = selprof_firmware.clock;
    uint32_t first = clock();
    uint32_t second = clock();
    uint32_t rounds = COST_INSTRUCTIONS / ROUND_INSTRUCTIONS;
    uint32_t word;
    __asm__ volatile(".syntax unified\n1: ldr %1, [%2]\n\tadds %1, #0\n\tstr %1, [%2]\n\t"
                     "subs %0, #1\n\tbne 1b"
                     : "+l"(rounds), "=&l"(word)
                     : "l"(&state->task_id)
                     : "cc");
    uint32_t cost = (clock() - first) & state->clock_mask;
    if (!cost && !state->slow_ticks) /* the clock may not have been started yet */
        return;
    state->cost += cost;
    state->clock_cost += (second - first) & state->clock_mask;
    state->cost_instructions = COST_INSTRUCTIONS;
    /* A Cortex-M0 cannot divide, so the mean is taken at each power of two. */
    uint32_t samples = ++state->cost_samples;
    uint32_t mean = state->cost << COST_SHIFT;
    for (; !(samples & 1); samples >>= 1)
        mean >>= 1;
    if (samples == 1)
        state->probe_cost = mean;
}

SHARED void selprof_end_work(void)
{
    if (lacks_cost_samples())
        sample_cost();
    uint32_t passed = advance_clock();
    selprof_add(&state->slow_ticks, passed);
    selprof_add(&state->slow_operations, 1);
    if (running_context)
        selprof_add(&running_context->excluded, passed);
}

SHARED void selprof_unlock(uint32_t mask)
{
    const context_record *context = running_context;
    uint32_t gate = GATE_CLOSED;
    if (context && !(context->dropped | state->sender | state->histograms.start) &&
        !(((path_record *)at(context->current))->flags & SELPROF_PATH_RECURSIVE))
        gate = GATE_OPEN + context->exception;
    signal_fence();
    state->gate = gate;
    restore_interrupts(mask);
}

SHARED void selprof_finish(uint32_t mask)
{
    selprof_count_ends();
    selprof_end_work();
    selprof_unlock(mask);
}

SHARED void selprof_poll_clock(void)
{
    uint32_t mask = selprof_lock(false);
    if (mask != LOCK_FAILED)
        selprof_finish(mask);
}

EXPORTED void selprof_tick(void)
{
    if (active_exception() == SYSTICK_EXCEPTION && is_open()) {
        uint32_t mask = disable_interrupts();
        state->wraps_due++;
        state->flags |= SELPROF_FIRMWARE_TICKED;
        restore_interrupts(mask);
        /* A handler that runs on its own context reads the clock as it leaves. */
        if (state->gate == GATE_OPEN + SYSTICK_EXCEPTION)
            return;
    }
    selprof_poll_clock();
}
