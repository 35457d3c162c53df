/* What keeps a selected function from being probed. */
#ifndef SELPROF_PLUGIN_SELECT_OBSTACLE_H
#define SELPROF_PLUGIN_SELECT_OBSTACLE_H

#include "plugin/support/gcc.h"

/* Call before the first function is lowered any further, while calls are still easy to find. */
void find_obstacles();

/* Whether it is an ifunc resolver, or one in this file calls it. */
bool may_run_in_resolver(const function *body);

/* The reason, as the end of a sentence about the function; or null. */
const char *obstacle_to_probes(const function *body);

/* The same for probes that are ordinary calls from the start, as those of metrics are. */
const char *obstacle_to_calls(const function *body);
/* The same for a rule with `probes=`. */
const char *obstacle_to_hooks(const function *body, bool needs_address);

/* Whether the hooks that this file declares are sure to run only this file's code. */
bool hooks_stay_in_file();

#endif
