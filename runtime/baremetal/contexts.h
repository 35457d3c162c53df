/* Each task has a context, and so has each exception. One of them runs, and the others wait. */
#ifndef SELPROF_RUNTIME_BAREMETAL_CONTEXTS_H
#define SELPROF_RUNTIME_BAREMETAL_CONTEXTS_H

#include "runtime/baremetal/buffer.h"

#pragma GCC visibility push(hidden)

/* The context of the code that called the runtime, if that is the running one; or NULL. */
context_record *selprof_own_context(void);

/* Find or make that context, and run on it. NULL without space. */
context_record *selprof_attach_context(void);

/* A new context, with the caller to set whose it is. NULL without space. */
context_record *selprof_make_context(uint32_t owner);

/* NULL stands for a task that has no context. */
void selprof_run_on(context_record *next);

/* The context on which the path is open; or NULL. Any link is safe to ask for. */
context_record *selprof_context_with(selprof_offset link);

#define FOR_EACH_CONTEXT(context) \
    for (context_record * (context) = state->contexts; context; (context) = (context)->older)

#pragma GCC visibility pop

#endif
