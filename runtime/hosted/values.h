/* The figures for each value of a function. abi/values.h describes the entry points. */
#ifndef SELPROF_RUNTIME_HOSTED_VALUES_H
#define SELPROF_RUNTIME_HOSTED_VALUES_H

#include "runtime/port.h"

EXPORTED void SELPROF_SYMBOL(note_number)(uint64_t number, unsigned flags);
EXPORTED void SELPROF_SYMBOL(note_text)(const char *text, uint64_t size, unsigned flags);
EXPORTED void SELPROF_SYMBOL(add_to_sum)(int64_t amount, unsigned index, unsigned flags);

#pragma GCC visibility push(hidden)

/* The frame of a call with a value has been popped. */
void selprof_end_value(const struct path *path, unsigned label, bool is_outermost,
                       const struct call *call, bool is_complete);

#pragma GCC visibility pop

#endif
