/* The runtime's side of a patch point. */
#ifndef SELPROF_RUNTIME_HOSTED_STANDBY_H
#define SELPROF_RUNTIME_HOSTED_STANDBY_H

#include <stdbool.h>

#include "abi/standby.h"

/* The machine's `standby` calls this. `address` is the point's, and `stack_pointer` that of its
 * function. Gives whether a tail call is to keep its frame. */
__attribute__((visibility("hidden"))) bool selprof_run_point(struct selprof_standby_module *module,
                                                             uintptr_t address, uint64_t argument,
                                                             uintptr_t stack_pointer);

#endif
