#include "runtime/baremetal/lock.h"

#include "runtime/baremetal/contexts.h"

INLINE void settle_frames(const context_record *context)
{
    for (frame_record *frame = context->top; frame->token; frame--) {
        frame->token = 0;
        frame->start = selprof_time_of(state, frame->start);
        frame->excluded = context->excluded;
    }
}

/* Gives the ticks since the last reading, which go to the innermost call. */
COLD uint32_t advance_clock(void)
{
    uint32_t reading = read_clock() & state->clock_mask;
    uint32_t passed = (reading - state->reading) & state->clock_mask;
    state->now = selprof_time_of(state, state->reading) + passed;
    state->reading = reading;
    context_record *context = state->running;
    if (context) {
        context->latest = state->now;
        selprof_add(&current_path(context)->running, passed);
    }
    return passed;
}

SHARED bool selprof_lock(bool is_call)
{
    /* The firmware's clock may need its variables, and the start-up code sets this with them. */
    static const volatile void *volatile has_data = &has_data;
    if (!is_privileged() || has_data != &has_data)
        return false;
    uint32_t mask = disable_interrupts();
    selprof_open_profile();
    uint32_t gate = state->gate;
    if (gate >> EXCEPTION_BITS) {
        state->gate = active_exception();
        signal_fence();
        state->interrupt_mask = mask;
        if (state->running)
            settle_frames(state->running);
        uint32_t passed = advance_clock();
        if (gate == (uint32_t)GATE_NEW)
            *(uint32_t *)&state->start = passed;
        if (!is_call || !is_sender())
            return true;
        selprof_unlock();
        return false;
    }
    /* In the same exception, it is the firmware's clock that has called a selected function. */
    if (is_call && gate != active_exception()) {
        state->flags |= SELPROF_FIRMWARE_UNGUARDED;
        count_lost_call();
    }
    restore_interrupts(mask);
    return false;
}

/* The fast path has no time to clock itself. So this clocks the like of it: two readings of the
 * clock, and as many loads, stores and branches. */
INLINE void sample_cost(void)
{
    enum { ROUND_INSTRUCTIONS = 5 };
    uint32_t (*clock)(void) = (uint32_t(*)(void))state->clock;
    uint32_t first = clock();
    uint32_t second = clock();
    uint32_t rounds = COST_INSTRUCTIONS / ROUND_INSTRUCTIONS;
    uint32_t word;
    __asm__ volatile(".syntax unified\n1: ldr %1, %2\n\tadds %1, #0\n\tstr %1, %2\n\t"
                     "subs %0, #1\n\tbne 1b"
                     : "+l"(rounds), "=&l"(word)
                     : "m"(state->task_id)
                     : "cc");
    uint32_t cost = (clock() - first) & state->clock_mask;
    if (!(cost | (uint32_t)state->slow_ticks)) /* the clock may not have been started yet */
        return;
    state->cost += cost;
    state->clock_cost += (second - first) & state->clock_mask;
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
    if (state->running)
        selprof_add(&state->running->excluded, passed);
}

SHARED void selprof_unlock(void)
{
    uint32_t gate = GATE_CLOSED;
    for (context_record *context; (context = state->running) && !context->dropped;) {
        path_record *path = current_path(context);
        if (!(path->flags & SELPROF_PATH_ENDS_HANDLER)) {
            /* An operation's ends, outside its readings, take about as long as a call's probes. */
            context->probes++;
            if (state->sender <= 0 &&
                !((path->flags & SELPROF_PATH_RECURSIVE) | state->histograms.start))
                gate = GATE_OPEN + context->exception;
            break;
        }
        path->flags = 0;
        selprof_run_on(context->interrupted);
    }
    uint32_t mask = state->interrupt_mask;
    signal_fence();
    state->gate = gate;
    restore_interrupts(mask);
}

SHARED void selprof_finish(void)
{
    selprof_end_work();
    selprof_unlock();
}

SHARED void selprof_poll_clock(void)
{
    if (selprof_lock(false))
        selprof_finish();
}

EXPORTED void selprof_tick(void)
{
    if (active_exception() == SYSTICK_EXCEPTION) {
        state->systick_interrupts++;
        /* A handler that runs on its own context reads the clock as it leaves. */
        if (state->gate == GATE_OPEN + SYSTICK_EXCEPTION)
            return;
    }
    selprof_poll_clock();
}
