/* The address to which a tail call returns when it keeps its frame. The runtime recognises a cycle
 * of tail calls by it: see abi/probe.h. */
#ifndef SELPROF_PLUGIN_EMIT_RETURN_POINTS_H
#define SELPROF_PLUGIN_EMIT_RETURN_POINTS_H

#include "plugin/support/gcc.h"

void install_return_point_hook();

/* At the end of the unit, so that it assembles even if a kept call has gone. */
void define_missing_return_points();

/* Replace the function's kept_call placeholders with labels. */
void label_return_points(function *body);

/* For a tail_choice: where its call would return to, and where the function itself returns to. */
tree kept_return_of(gimple *choice);
/* The same as the name of a label; or null. */
const char *kept_return_label_of(gimple *choice);
gimple *load_own_return(tree address);

#endif
