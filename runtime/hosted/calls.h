/* The entry and the exit of a clocked call, in any state. */
#ifndef SELPROF_RUNTIME_HOSTED_CALLS_H
#define SELPROF_RUNTIME_HOSTED_CALLS_H

#include "runtime/frames.h"

#pragma GCC visibility push(hidden)

void selprof_begin_call(struct selprof_node *node);
void selprof_end_call(struct selprof_node *node, uint64_t now);

#pragma GCC visibility pop

#endif
