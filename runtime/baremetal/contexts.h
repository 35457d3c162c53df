/* Each task has a context, and so has each exception. One of them runs, and the others wait. */
#ifndef SELPROF_RUNTIME_BAREMETAL_CONTEXTS_H
#define SELPROF_RUNTIME_BAREMETAL_CONTEXTS_H

#include "runtime/baremetal/buffer.h"

#pragma GCC visibility push(hidden)

/* The context of the code that called the runtime, if that is the running one; or NULL. */
INLINE context_record *own_context(void)
{
    context_record *context = running_context;
    return context && context->exception == active_exception() ? context : NULL;
}

/* Find or make that context, and run on it. NULL without space. */
context_record *selprof_attach_context(void);

/* A new context, with the caller to set whose it is. NULL without space. */
context_record *selprof_make_context(uint32_t owner);

/* The link is 0 for a task that has no context. */
void selprof_run_on(selprof_offset next);

/* Go back to what the running handler has interrupted. */
void selprof_leave_handler(void);

/* The context on which the path is open; or NULL. Any link is safe to ask for. */
context_record *selprof_context_with(selprof_offset link);

#define FOR_EACH_CONTEXT(context)                                              \
    for (context_record * (context) = at(state->contexts); (context) != at(0); \
         (context) = at((context)->older))

#pragma GCC visibility pop

#endif
