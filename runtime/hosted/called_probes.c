/* What probes in line do, for those that only call. abi/called.h describes these. */
#include "runtime/hosted/called_probes.h"

static inline void check_owner(struct selprof_open_nest *open)
{
    if (__builtin_expect(open->context == cached_context(), 1))
        return;
    struct selprof_block *adopted = SELPROF_SYMBOL(adopt)(open->block);
    if (adopted != open->block)
        open_block(open, adopted);
}

EXPORTED PORT_PROBE void SELPROF_SYMBOL(find_nest)(struct selprof_open_nest *open,
                                                   const struct selprof_nest *nest)
{
    look_up_block(open, nest);
}

PORT_PROBE void SELPROF_SYMBOL(enter_nest)(struct selprof_open_nest *open,
                                           const struct selprof_nest *nest)
{
    look_up_block(open, nest);
    enter_node(open, &open->block->root, sites_of(nest)->flags & SELPROF_SITE_TIMED);
}

EXPORTED PORT_PROBE void SELPROF_SYMBOL(check_owner)(struct selprof_open_nest *open)
{
    check_owner(open);
}

EXPORTED PORT_PROBE void SELPROF_SYMBOL(enter_site)(struct selprof_open_nest *open, uint32_t offset)
{
    check_owner(open);
    enter_node(open, node_at(open, offset), offset & SELPROF_OFFSET_TIMED);
}

PORT_PROBE void SELPROF_SYMBOL(leave_site)(const struct selprof_open_nest *open, uint32_t offset,
                                           uint32_t back)
{
    struct selprof_node *node = node_at(open, offset);
    if (offset & SELPROF_OFFSET_UNWOUND)
        SELPROF_SYMBOL(unwind)(node);
    else
        leave_node(node, offset & SELPROF_OFFSET_TIMED);
    if (!(offset & SELPROF_OFFSET_STAYS))
        make_current(open, node == &open->block->root ? open->caller : node_at(open, back));
}
