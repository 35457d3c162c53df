/* The probes of abi/called.h that the rest of the runtime needs, and their parts. */
#ifndef SELPROF_RUNTIME_HOSTED_CALLED_PROBES_H
#define SELPROF_RUNTIME_HOSTED_CALLED_PROBES_H

#include "abi/called.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/probes.h"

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

static inline void enter_node(const struct selprof_open_nest *open, struct selprof_node *node,
                              bool is_timed)
{
    make_current(open, node);
    if (is_timed)
        SELPROF_SYMBOL(enter)(node);
    else if (port_add_and_test(&node->calls, UINT64_C(1) << SELPROF_COUNTDOWN_SHIFT))
        SELPROF_SYMBOL(start)(node);
}

static inline void leave_node(struct selprof_node *node, bool is_timed)
{
    if (is_timed)
        SELPROF_SYMBOL(leave)(node);
    else if (port_add_and_test(&node->returns, 1))
        SELPROF_SYMBOL(stop)(node);
}

static inline void open_block(struct selprof_open_nest *open, struct selprof_block *block)
{
    open->block = block;
    open->context = at_address(block->context);
    open->caller = current_node(open->context);
}

static inline bool find_cached_block(struct selprof_open_nest *open,
                                     const struct selprof_nest *nest)
{
    struct context *context = cached_context();
    struct selprof_node *caller = current_node(context);
    if (!PORT_HAS_INLINE_PROBES && !caller) /* there a thread without a context has no slots */
        return false;
    *open = (struct selprof_open_nest){context, caller,
                                       at_from(base_of(context), *slot_of(caller, nest->key))};
    return open->block->key == nest->key;
}

static inline void look_up_block(struct selprof_open_nest *open, const struct selprof_nest *nest)
{
    if (__builtin_expect(!find_cached_block(open, nest), 0))
        open_block(open, SELPROF_SYMBOL(find)(nest));
}

#endif
