/* Clocked calls. Each has a frame on its stack's array from entry to exit.
 *
 * While a node has a frame, all its newer calls are clocked too. So an exit that finds the
 * node's SELPROF_CLOCKED bit set belongs to the node's topmost frame. */
#ifndef SELPROF_RUNTIME_FRAMES_H
#define SELPROF_RUNTIME_FRAMES_H

#include "runtime/stack.h"

EXPORTED PORT_PROBE void SELPROF_SYMBOL(start)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(stop)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(enter)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(leave)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(unwind)(struct selprof_node *node);

#pragma GCC visibility push(hidden)

/* An unused frame lies below the array, so this is safe with no call open. */
static inline struct selprof_frame *top_frame(const struct stack *stack)
{
    return (struct selprof_frame *)at(stack->recorded.frames) + stack->recorded.depth - 1;
}

/* With the lock held. */
bool selprof_grow_frames(struct stack *stack);

/* Make the node current again, and end the clocked calls above `depth` at the time given. */
void selprof_unwind_to(struct stack *stack, struct selprof_node *node, uint32_t depth,
                       uint64_t when);

#pragma GCC visibility pop

#endif
