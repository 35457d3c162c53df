/* The probes of abi/called.h that the rest of the runtime needs. */
#ifndef SELPROF_RUNTIME_HOSTED_CALLED_PROBES_H
#define SELPROF_RUNTIME_HOSTED_CALLED_PROBES_H

#include "abi/called.h"
#include "runtime/hosted/contexts.h"

EXPORTED PORT_PROBE void SELPROF_SYMBOL(enter_nest)(struct selprof_open_nest *open,
                                                    const struct selprof_nest *nest);
EXPORTED PORT_PROBE void SELPROF_SYMBOL(leave_site)(const struct selprof_open_nest *open,
                                                    uint32_t offset, uint32_t back);
EXPORTED void SELPROF_SYMBOL(add)(uint64_t *counter, uint64_t calls);

static inline struct selprof_node *node_at(const struct selprof_open_nest *open, uint32_t offset)
{
    return (struct selprof_node *)((char *)open->block + (offset & ~SELPROF_OFFSET_FLAGS));
}

static inline void make_current(const struct selprof_open_nest *open,
                                const struct selprof_node *node)
{
    signal_fence();
    ((struct context *)open->context)->recorded.current = address_of(node);
    signal_fence();
}

#endif
