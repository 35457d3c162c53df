/* Setup: the runtime's rare and slow work within a program's calls, such as making a record or
 * patching code. It takes microseconds, a hundred times as long as many a first call. So it is left
 * out of the open calls, whose starts move by as much. */
#ifndef SELPROF_RUNTIME_HOSTED_SETUP_H
#define SELPROF_RUNTIME_HOSTED_SETUP_H

#include "runtime/hosted/records.h"

#pragma GCC visibility push(hidden)

/* Whether any call has been traced or metered. Starts then stay, as a call must begin before its
 * callees on a timeline, and metrics must agree with times. */
extern bool selprof_has_traces, selprof_has_meters;

/* A reading of a clock that stands still during setup, so that one may lie within another. */
static inline uint64_t begin_setup(void)
{
    return port_clock() - running_context->left_out;
}

/* Ends it on the same context. It was within a call of the node. */
void selprof_end_setup(const struct selprof_node *node, uint64_t begun);

/* Notes the runtime's work since that time, which stays in the open calls. */
void selprof_note_cost(const struct selprof_node *node, uint64_t since);

#pragma GCC visibility pop

#endif
