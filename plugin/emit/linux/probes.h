/* Turning a function's placeholders into the probes that abi/probe.h describes. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_PROBES_H
#define SELPROF_PLUGIN_EMIT_LINUX_PROBES_H

#include "plugin/support/gcc.h"
#include "plugin/support/port.h"

/* Gives the kinds that it has emitted. */
port::needs emit_probes(function *body, vec<gimple *> &placeholders);

#endif
