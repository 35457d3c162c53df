/* Switching one function of running processes, and leaving the others as they are. */
#ifndef SELPROF_CLI_STANDBY_TOGGLE_H
#define SELPROF_CLI_STANDBY_TOGGLE_H

#include <stdint.h>

#include "cli/base/failure.h"

/* Switches it off in all processes of these runs or profiles if the first one times it, and
 * otherwise on. Sets `*is_on` to which it did. */
bool toggle_function(const GPtrArray *runs, uint64_t function, bool *is_on, GError **error);

#endif
