/* The pass after all other optimisation: the port turns placeholders into its probes. */
#ifndef SELPROF_PLUGIN_EMIT_EXPAND_H
#define SELPROF_PLUGIN_EMIT_EXPAND_H

#include "plugin/support/gcc.h"

unsigned expand_probes(function *body);

#endif
