/* Each task has a stack, and so has each exception. One of them runs; the time that the others
 * wait is no call's self time. */
#ifndef SELPROF_RUNTIME_BAREMETAL_STACKS_H
#define SELPROF_RUNTIME_BAREMETAL_STACKS_H

#include "runtime/frames.h"

#pragma GCC visibility push(hidden)

/* The stack of the code that called the runtime, if that is the running one; or NULL. */
INLINE struct stack *own_stack(void)
{
    /* With none running this reads the magic, which is no exception's number. */
    struct stack *stack = at(state->header.running);
    return UNUSUAL(stack->recorded.exception != active_exception()) ? NULL : stack;
}

/* Find or make that stack, and run on it. NULL without room. */
struct stack *selprof_attach_stack(void);

/* The handler's outermost selected call has ended. */
void selprof_leave_handler(const struct stack *stack);

/* The stack on which the path is open; or NULL. Any link is safe to ask for. */
struct stack *selprof_stack_with(selprof_offset path);

#pragma GCC visibility pop

#endif
