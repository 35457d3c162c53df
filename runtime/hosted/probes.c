/* The short way through a clocked call. It tests first and changes nothing until all is usual;
 * anything else is left to calls.c. Every instruction here shows in the cost of `time`. */
#include "runtime/hosted/probes.h"

#include "runtime/hosted/calls.h"
#include "runtime/hosted/durations.h"
#include "runtime/hosted/paths.h"

#define UNUSUAL(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))

INLINE void begin_call(struct selprof_node *node)
{
    struct stack *stack = running_stack;
    /* A node without a path leads to the header, where no stack's address lies. */
    const struct selprof_path *path = at(node->path);
    bool is_ready = selprof_takes_short_ways && path->stack == address_of(stack) &&
                    stack->recorded.depth < stack->recorded.frame_capacity;
    if (!UNUSUAL(!is_ready || path->flags & PATH_SHARED || node->returns & SELPROF_CLOCKED))
        push_frame(stack, node, true, true, port_cycles);
    else if (is_ready && path->flags & SELPROF_PATH_RECURSIVE &&
             path->site_flags & SELPROF_SITE_TIMED)
        push_frame(stack, node, false, !(node->returns & SELPROF_CLOCKED), port_cycles);
    else
        selprof_begin_call(node);
}

static __attribute__((noinline, cold)) void end_call_slowly(struct selprof_node *node)
{
    selprof_end_call(node, port_clock());
}

/* Gives the path if the call is now booked, and in its function's histogram. */
INLINE struct selprof_path *end_call(struct selprof_node *node, struct call *call, bool is_timed)
{
    if (UNUSUAL(!selprof_takes_short_ways)) {
        end_call_slowly(node);
        return NULL;
    }
    call->end = port_cycles();
    struct stack *stack = running_stack;
    uint64_t base = stack->recorded.base;
    uint32_t depth = stack->recorded.depth;
    struct selprof_frame *frame =
        (struct selprof_frame *)at_address(base + stack->recorded.frames) + depth - 1;
    uint64_t flags = *identity_of(frame) - (address_of(node) - base);
    bool is_outermost = flags == identity(0, true, true);
    if (UNUSUAL(!is_outermost && flags != 0))
        goto unusual;

    struct selprof_path *path = at_address(base + node->path);
    struct selprof_durations *durations = at_address(base + path->durations);
    call->ticks = call->end - frame->start;
    if (UNUSUAL(call->ticks > durations->longest || call->ticks < durations->shortest ||
                __builtin_sub_overflow(call->ticks, frame->callees, &call->self) ||
                (!is_timed && path->unclocked_before)))
        goto unusual;
    unsigned bucket = selprof_bucket(call->ticks);
    selprof_offset row = durations->rows[bucket / SELPROF_ROW_BUCKETS];
    if (UNUSUAL(!row))
        goto unusual;

    /* The previous call's bucket gets its one now. This call's address is known late, and a
     * store there would hold up every load behind it. */
    port_add(at_address(base + durations->lagging), 1);
    durations->lagging = row + bucket % SELPROF_ROW_BUCKETS * sizeof(uint64_t);
    port_add(&path->clocked_calls, 1);
    if (__builtin_expect(is_outermost, 1))
        port_clear_bits(&node->returns, SELPROF_CLOCKED);
    book_frame(stack, frame, depth, path, *call, is_outermost);
    return path;

unusual:
    selprof_end_call(node, call->end);
    return NULL;
}

void SELPROF_SYMBOL(enter)(struct selprof_node *node)
{
    port_add(&node->calls, 1);
    begin_call(node);
}

void SELPROF_SYMBOL(leave)(struct selprof_node *node)
{
    port_add(&node->returns, 1);
    struct call call;
    const struct selprof_path *path = end_call(node, &call, true);
    if (path && UNUSUAL(path->site_flags & SELPROF_SITE_TRACED))
        selprof_trace_call(path, call.end, call.ticks);
}

PORT_PROBE void SELPROF_SYMBOL(start)(struct selprof_node *node)
{
    /* A countdown that has run out stays so until it overflows; wind it back well before. */
    if (UNUSUAL(port_high_half(&node->calls) >= UINT32_C(3) << 30))
        set_countdown(node, 0);
    begin_call(node);
}

PORT_PROBE void SELPROF_SYMBOL(stop)(struct selprof_node *node)
{
    struct call call;
    if (end_call(node, &call, false))
        selprof_pace(node, call.ticks, call.self);
}

PORT_PROBE void SELPROF_SYMBOL(unwind)(struct selprof_node *node)
{
    if (node->returns & SELPROF_CLOCKED)
        end_call_slowly(node);
    if (running_stack != &selprof_no_stack)
        running_stack->recorded.flags |= SELPROF_STACK_JUMPED;
}
