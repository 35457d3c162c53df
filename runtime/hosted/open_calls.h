/* The open calls of standby functions. A probe that is compiled in keeps its node and its caller in
 * registers. A sleeping probe must hold no register, so each context has a stack of them.
 *
 * A switch may come at any moment. An exit whose entry was not seen finds another function's call
 * on top, and is ignored. A call whose function is switched off will have no exit: it is
 * *orphaned*, and its context ends it at the first probe that finds it on top.
 *
 * So just after a switch, a signal handler may end the calls that the probe which it interrupts has
 * looked at, or leave orphans of its own above them. A probe therefore *holds* its place on the
 * stack before it changes anything, and starts again if there has been a switch since it looked. */
#ifndef SELPROF_RUNTIME_HOSTED_OPEN_CALLS_H
#define SELPROF_RUNTIME_HOSTED_OPEN_CALLS_H

#include "runtime/hosted/open_call.h"

/* What a jump comes back to. */
struct checkpoint {
    struct selprof_node *node;
    uint32_t frame_depth, call_depth;
};

#pragma GCC visibility push(hidden)

/* One that is never used lies below the stack. */
static inline struct open_call *top_call(const struct context *context)
{
    return context->standby.calls + context->standby.depth - 1;
}

bool selprof_grow_open_calls(struct context *context);

void selprof_end_orphans(struct context *context);

/* For the running context, before its current node is used. */
static inline void end_orphans(struct context *context)
{
    if (__builtin_expect(context->standby.depth &&
                             (context->standby.switches_seen !=
                                  __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE) ||
                              top_call(context)->flags & CALL_IS_ORPHANED),
                         0))
        selprof_end_orphans(context);
}

static inline void pop_call(struct context *context)
{
    top_call(context)->step = NULL;
    signal_fence();
    context->standby.depth--;
}

static inline void drop_calls_above(struct context *context, uint32_t depth)
{
    while (context->standby.depth > depth)
        pop_call(context);
}

/* For change_depth(). The compiler would repeat a plain load, and miss a handler's change. */
static inline uint32_t read_depth(const struct context *context)
{
    return __atomic_load_n(&context->standby.depth, __ATOMIC_RELAXED);
}

/* Fails if a signal handler has changed the depth. */
static inline bool change_depth(struct context *context, uint32_t from, uint32_t to)
{
    uint64_t capacity = (uint64_t)context->standby.capacity << 32;
    signal_fence();
    bool is_done =
        port_compare_and_swap(&context->standby.depth_and_capacity, capacity | from, capacity | to);
    signal_fence();
    return is_done;
}

/* Again if a handler has moved the stack. */
static inline void set_step(struct context *context, uint32_t place, const struct step *step)
{
    struct open_call *calls;
    do {
        signal_fence();
        calls = context->standby.calls;
        calls[place].step = step;
        signal_fence();
    } while (__builtin_expect(calls != context->standby.calls, 0));
}

/* For a place that has a handler's orphans above it. `current` becomes the current node,
 * unless it is NULL. */
void selprof_vacate_slowly(struct context *context, uint32_t place, struct selprof_node *current);

/* Give up a place that is held. */
static inline void vacate(struct context *context, uint32_t place, struct selprof_node *current)
{
    if (__builtin_expect(!change_depth(context, place + 1, place), 0))
        selprof_vacate_slowly(context, place, current);
}

/* Hold a new place at this depth, for which there is room. */
static inline bool hold_new_place(struct context *context, uint32_t place, uint32_t switch_count)
{
    if (!change_depth(context, place, place + 1))
        return false;
    if (!has_switched_since(switch_count))
        return true;
    vacate(context, place, NULL);
    return false;
}

/* Hold the place of the top call. Gives its step, or NULL. */
static inline const struct step *hold_top_place(struct context *context, uint32_t place,
                                                uint32_t switch_count)
{
    struct open_call *calls = __atomic_load_n(&context->standby.calls, __ATOMIC_RELAXED);
    struct open_call seen = {.step_word = 0};
    seen.step = __atomic_load_n(&calls[place].step, __ATOMIC_RELAXED);
    /* A handler may have ended the call, and left an orphan of its own in the place. */
    if (!seen.step || !port_compare_and_swap(&calls[place].step_word, seen.step_word, 0))
        return NULL;
    signal_fence();
    if (__builtin_expect(calls == context->standby.calls && !has_switched_since(switch_count), 1))
        return seen.step;
    /* A stack that has moved has the place as it was before the swap, or after. */
    if (context->standby.depth > place && !context->standby.calls[place].step)
        set_step(context, place, seen.step);
    return NULL;
}

/* These two need signals blocked. */

/* End the top call, as an exception or an unseen jump has left it. */
void selprof_unwind_top_call(struct context *context);

/* Gives whether the function's innermost call is now on top. Calls above it go if they have ended,
 * or if their frames lie below the stack pointer. */
bool selprof_expose_call(struct context *context, const struct standby_function *function,
                         uintptr_t stack_pointer);

/* The unwinder is passing a frame of this physical function. */
void selprof_unwind_calls_of(struct context *context, uint32_t physical_function);

/* A checkpoint of the running context, in one word that is never 0; and back. */
uint64_t selprof_pack_checkpoint(struct context *context);
struct checkpoint selprof_unpack_checkpoint(uint64_t packed);

static inline struct selprof_node *node_of_checkpoint(uint64_t packed)
{
    return at((selprof_offset)packed & ~1U);
}

#pragma GCC visibility pop

#endif
