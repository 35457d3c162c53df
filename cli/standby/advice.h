/* What to tell the user of rules that standby probes cannot obey. */
#ifndef SELPROF_CLI_STANDBY_ADVICE_H
#define SELPROF_CLI_STANDBY_ADVICE_H

#include "cli/model/model.h"

/* Writes a line on standard error for each rule with an option that needs a rebuild, and gives
 * their number. */
unsigned advice_on_options(const char *path, const struct selection *selection);

/* The same for rules that match no function with standby probes; only those that need a rebuild
 * are counted, as a library may yet bring the others' functions. The symbols of `binaries`, which
 * ends with NULL, tell a function without probes from a misspelt name. */
unsigned advice_on_matches(const char *path, const struct selection *selection,
                           struct functions *functions, char **binaries, bool is_running);

/* Writes such a line for each rule with `time` of whose calls some could only be counted. */
void advice_on_brief_calls(const char *path, const struct selection *selection,
                           const struct aggregate *aggregate);

#endif
