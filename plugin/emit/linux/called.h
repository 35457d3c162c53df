/* The probes of abi/called.h that every machine has. Their variables must be in memory. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_CALLED_H
#define SELPROF_PLUGIN_EMIT_LINUX_CALLED_H

#include "plugin/emit/linux/machine.h"

extern const nest_probes called_probes;

#endif
