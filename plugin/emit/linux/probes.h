/* Turning a function's placeholders into the probes that abi/probe.h describes. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_PROBES_H
#define SELPROF_PLUGIN_EMIT_LINUX_PROBES_H

#include "plugin/support/gcc.h"

void emit_probes(function *body, vec<gimple *> &placeholders);

#endif
