/* What the probes of a clocked call call. abi/probe.h describes them. */
#ifndef SELPROF_RUNTIME_HOSTED_PROBES_H
#define SELPROF_RUNTIME_HOSTED_PROBES_H

#include "runtime/hosted/contexts.h"

EXPORTED void SELPROF_SYMBOL(enter)(struct selprof_node *node);
EXPORTED void SELPROF_SYMBOL(leave)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(start)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(stop)(struct selprof_node *node);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(unwind)(struct selprof_node *node);

/* Of abi/portable.h, and only where probes are not in line. */
EXPORTED uint64_t SELPROF_SYMBOL(enter_nest)(const struct selprof_nest *nest);
EXPORTED void SELPROF_SYMBOL(leave_site)(uint64_t token, uint32_t offset, uint32_t back);
EXPORTED void SELPROF_SYMBOL(count_brief)(uint64_t token, uint32_t offset, uint64_t calls);

#endif
