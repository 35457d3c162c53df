/* From the rules of a selection to the switches of standby probes. */
#ifndef SELPROF_CLI_STANDBY_RESOLVE_H
#define SELPROF_CLI_STANDBY_RESOLVE_H

#include "abi/standby.h"
#include "cli/model/functions.h"

/* An array of struct selprof_switch, for the standby functions that the selection turns on. */
GArray *resolve_switches(const struct selection *selection, const struct functions *functions);

/* The option of the rule that only the compiler can obey; or NULL. */
const char *resolve_compiled_option(const struct selection_rule *rule);

#endif
