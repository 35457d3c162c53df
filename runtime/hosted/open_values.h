/* The values of open calls in the row `other`, held in case a call ends as one of the slowest. */
#ifndef SELPROF_RUNTIME_HOSTED_OPEN_VALUES_H
#define SELPROF_RUNTIME_HOSTED_OPEN_VALUES_H

#include "runtime/port.h"

#pragma GCC visibility push(hidden)

/* For the call of the top frame. With a text, the number is its length. */
void selprof_hold_value(const struct context *context, const struct histogram *histogram,
                        uint64_t number, const char *text);

/* Copy the value of a call that has just ended. Fails if it is not known for certain. */
bool selprof_keep_value(const struct path *path, uint32_t depth, uint64_t start,
                        struct selprof_slow_call *slow);

#pragma GCC visibility pop

#endif
