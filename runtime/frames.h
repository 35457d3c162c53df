/* Clocked calls. Each has a frame on its stack's array from entry to exit.
 *
 * While a node has a frame, all its newer calls are clocked too. So an exit that finds the
 * node's SELPROF_CLOCKED bit set belongs to the node's topmost frame. */
#ifndef SELPROF_RUNTIME_FRAMES_H
#define SELPROF_RUNTIME_FRAMES_H

#include "runtime/stack.h"

#pragma GCC visibility push(hidden)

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
static inline __attribute__((always_inline)) void push_frame(struct stack *stack,
                                                             struct selprof_node *node,
                                                             bool outermost, bool first,
                                                             uint64_t (*clock)(void))
{
    uint64_t base = stack->recorded.base;
    port_set_bits(&node->returns, SELPROF_CLOCKED);
    uint32_t depth = stack->recorded.depth++;
    keep_order();
    selprof_offset frames;
    do {
        frames = stack->recorded.frames;
        struct selprof_frame *frame = (struct selprof_frame *)at_address(base + frames) + depth;
        frame->start = clock();
        keep_order();
        frame->callees = 0;
        *identity_of(frame) = identity(address_of(node) - base, outermost, first);
        keep_order();
    } while (__builtin_expect(frames != stack->recorded.frames, 0)); /* a handler moved them */
}

struct call {
    uint64_t end, ticks, self;
};

/* The frame goes first, so that no reader sees its time twice. `depth` is the one at which it was
 * found: a signal handler may have retired it since, and the depth must not fall twice. */
static inline void book_frame(struct stack *stack, struct selprof_frame *frame, uint32_t depth,
                              struct selprof_path *path, struct call call, bool outermost)
{
    frame->node = 0;
    keep_order();
    stack->recorded.depth = depth - 1;
    keep_order();
    port_add(&frame[-1].callees, call.ticks);
    port_add(&path->self, call.self);
    if (outermost)
        port_add(&path->total, call.ticks);
    stack->recorded.latest = call.end;
}

/* The entry and the exit of a clocked call, in any state. */
void selprof_begin_call(struct selprof_node *node);
void selprof_end_call(struct selprof_node *node, uint64_t now);

/* With the lock held. */
bool selprof_grow_frames(struct stack *stack);

/* Make the node current again, and end the clocked calls above `depth` at the time given. */
void selprof_unwind_to(struct stack *stack, struct selprof_node *node, uint32_t depth,
                       uint64_t when);

#pragma GCC visibility pop

#endif
