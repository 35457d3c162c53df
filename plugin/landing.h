/* Where a jump can land in a function, end the calls that it has left. */
#ifndef SELPROF_PLUGIN_LANDING_H
#define SELPROF_PLUGIN_LANDING_H

#include "plugin/gcc.h"

/* `own_entry` is the placeholder of the function's own site, if it has one. */
void rewind_at_landings(function *body, gimple *own_entry);

#endif
