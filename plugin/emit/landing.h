/* Where a jump can land in a function, end the calls that it has left. */
#ifndef SELPROF_PLUGIN_EMIT_LANDING_H
#define SELPROF_PLUGIN_EMIT_LANDING_H

#include "plugin/support/gcc.h"

void rewind_at_landings(function *body, const vec<gimple *> &placeholders);

#endif
