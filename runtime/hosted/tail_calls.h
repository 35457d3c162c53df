/* Deciding whether a tail call gives up its frame. abi/probe.h describes it. */
#ifndef SELPROF_RUNTIME_HOSTED_TAIL_CALLS_H
#define SELPROF_RUNTIME_HOSTED_TAIL_CALLS_H

#include "runtime/hosted/contexts.h"

/* `node` may be null, or in the sink, where there was no space for a block. */
EXPORTED bool SELPROF_SYMBOL(may_jump)(const struct selprof_node *node, const void *own_return,
                                       const void *kept_return);

#endif
