/* The entry and the exit of a clocked call, in any state. */
#ifndef SELPROF_RUNTIME_HOSTED_CALLS_H
#define SELPROF_RUNTIME_HOSTED_CALLS_H

#include "runtime/frames.h"

#pragma GCC visibility push(hidden)

PORT_PROBE struct selprof_block *selprof_look_up(const struct selprof_nest *nest,
                                                 uintptr_t stack_pointer);
void selprof_begin_call(struct selprof_node *node, uintptr_t stack_pointer);
void selprof_end_call(struct selprof_node *node, uint64_t now, bool has_returned);

#pragma GCC visibility pop

#endif
