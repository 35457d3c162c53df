/* Getting the runtime ready for probes that an ifunc resolver reaches in another file. */
#ifndef SELPROF_PLUGIN_MARK_RESOLVERS_H
#define SELPROF_PLUGIN_MARK_RESOLVERS_H

#include "plugin/support/gcc.h"

void announce_resolver(function *body);

#endif
