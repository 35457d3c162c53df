/* Each task has a context, and so has each exception. One of them runs; the time that the others
 * wait is no call's self time. */
#ifndef SELPROF_RUNTIME_BAREMETAL_CONTEXTS_H
#define SELPROF_RUNTIME_BAREMETAL_CONTEXTS_H

#include "runtime/frames.h"

#pragma GCC visibility push(hidden)

/* The context of the code that called the runtime, if that is the running one; or NULL. */
INLINE struct context *own_context(void)
{
    /* With none running this reads the magic, which is no exception's number. */
    struct context *context = at(state->header.running);
    return UNLIKELY(context->recorded.exception != active_exception()) ? NULL : context;
}

/* Find or make that context, and run on it. NULL without space. */
struct context *selprof_attach_context(void);

/* The handler's outermost selected call has ended. */
void selprof_leave_handler(const struct context *context);

/* The context on which the path is open; or NULL. Any link is safe to ask for. */
struct context *selprof_context_with(selprof_offset path);

#pragma GCC visibility pop

#endif
