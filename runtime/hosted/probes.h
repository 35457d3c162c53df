/* What the probes of a clocked call call. abi/probe.h describes them. */
#ifndef SELPROF_RUNTIME_HOSTED_PROBES_H
#define SELPROF_RUNTIME_HOSTED_PROBES_H

#include "runtime/hosted/contexts.h"

EXPORTED void SELPROF_SYMBOL(enter)(struct selprof_node *node);
EXPORTED void SELPROF_SYMBOL(leave)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(start)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(stop)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(unwind)(struct selprof_node *node);

#endif
