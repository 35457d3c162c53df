/* Clocked calls. Each has a frame on its stack's array from entry to exit.
 *
 * While a node has a frame, all its newer calls are clocked too. So an exit that finds the
 * node marked as clocked belongs to the node's topmost frame. */
#ifndef SELPROF_RUNTIME_FRAMES_H
#define SELPROF_RUNTIME_FRAMES_H

#include "runtime/memory.h"
#include "runtime/port.h"

#pragma GCC visibility push(hidden)

static inline __attribute__((always_inline)) void order_for_handlers(void)
{
    if (!PORT_IS_EXCLUSIVE)
        keep_order();
}

/* An unused frame lies below the array, so this is safe with no call open. */
static inline struct selprof_frame *top_frame(const struct stack *stack)
{
    return (struct selprof_frame *)at(stack->recorded.frames) + stack->recorded.depth - 1;
}

/* A frame's `node` and the flags behind it, as one word. */
static inline uint64_t *identity_of(struct selprof_frame *frame)
{
    return (uint64_t *)&frame->node;
}

static inline uint64_t identity(uint64_t node, bool outermost, bool first_of_node)
{
    return node + ((uint64_t)outermost << 32) + ((uint64_t)first_of_node << 40);
}

/* The clock is read last, to keep the probe out of the call's time. */
static inline __attribute__((always_inline)) void push_frame(struct stack *stack, node_record *node,
                                                             bool outermost, bool first,
                                                             uint64_t (*clock)(void))
{
    uintptr_t base = base_of(stack);
    set_clocked(node);
    uint32_t depth = stack->recorded.depth++;
    order_for_handlers();
    selprof_offset frames;
    do { /* again if a handler has moved the frames */
        frames = stack->recorded.frames;
        struct selprof_frame *frame = (struct selprof_frame *)at_from(base, frames) + depth;
        frame->start = clock();
        order_for_handlers();
        frame->callees = 0;
        *identity_of(frame) = identity(offset_from(base, node), outermost, first);
        order_for_handlers();
    } while (__builtin_expect(!PORT_IS_EXCLUSIVE && frames != stack->recorded.frames, 0));
}

/* The frame goes first, so that no reader sees its time twice. `depth` is the one at which it was
 * found: a signal handler may have retired it since, and the depth must not fall twice. */
static inline void book_frame(struct stack *stack, struct selprof_frame *frame, uint32_t depth,
                              path_record *path, struct call call, bool outermost)
{
    frame->node = 0;
    order_for_handlers();
    stack->recorded.depth = depth - 1;
    order_for_handlers();
    port_add(&frame[-1].callees, call.ticks);
    port_add(&path->self, call.self);
    if (outermost)
        port_add(&path->total, call.ticks);
    stack->recorded.latest = call.end;
}

/* With the lock held. */
bool selprof_grow_frames(struct stack *stack);

/* Make the node current again, and end the clocked calls above `depth` at the time given. */
void selprof_unwind_to(struct stack *stack, node_record *node, uint32_t depth, uint64_t when);

/* End the top frame's call; `flags` go to its path. */
void selprof_end_top_call(struct stack *stack, uint64_t now, uint32_t flags, bool is_whole);

/* The depth of the node's topmost frame; 0 if it has none. */
uint32_t selprof_depth_of(const struct stack *stack, const node_record *node);

/* End that frame likewise. Frames above it were left by a jump that nobody saw. */
void selprof_end_call_of(struct stack *stack, node_record *node, uint64_t now, uint32_t flags);

#pragma GCC visibility pop

#endif
