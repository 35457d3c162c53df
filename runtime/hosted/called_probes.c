/* What probes in line do, for those that only call. abi/called.h describes these. */
#include "runtime/hosted/called_probes.h"

#include "runtime/hosted/paths.h"
#include "runtime/hosted/probes.h"

static inline bool add_and_test(uint64_t *word, uint64_t amount)
{
    port_add(word, amount);
    return (int32_t)port_high_half(word) < 0;
}

static inline void enter(const struct selprof_open_nest *open, struct selprof_node *node,
                         bool is_timed)
{
    make_current(open, node);
    if (is_timed)
        SELPROF_SYMBOL(enter)(node);
    else if (add_and_test(&node->calls, UINT64_C(1) << SELPROF_COUNTDOWN_SHIFT))
        SELPROF_SYMBOL(start)(node);
}

static inline void open_block(struct selprof_open_nest *open, struct selprof_block *block)
{
    open->block = block;
    open->context = at_address(block->context);
    open->caller = current_node(open->context);
}

static inline void look_up(struct selprof_open_nest *open, const struct selprof_nest *nest)
{
    struct context *context = running_context;
    struct selprof_node *caller = current_node(context);
    struct selprof_block *block = caller ? at(*slot_of(caller, nest->key)) : NULL;
    if (__builtin_expect(block && block->key == nest->key, 1))
        *open = (struct selprof_open_nest){context, caller, block};
    else
        open_block(open, SELPROF_SYMBOL(find)(nest));
}

static inline void check_owner(struct selprof_open_nest *open)
{
    if (__builtin_expect(open->context == running_context, 1))
        return;
    struct selprof_block *adopted = SELPROF_SYMBOL(adopt)(open->block);
    if (adopted != open->block)
        open_block(open, adopted);
}

EXPORTED PORT_PROBE void SELPROF_SYMBOL(find_nest)(struct selprof_open_nest *open,
                                                   const struct selprof_nest *nest)
{
    look_up(open, nest);
}

PORT_PROBE void SELPROF_SYMBOL(enter_nest)(struct selprof_open_nest *open,
                                           const struct selprof_nest *nest)
{
    look_up(open, nest);
    enter(open, &open->block->root, sites_of(nest)->flags & SELPROF_SITE_TIMED);
}

EXPORTED PORT_PROBE void SELPROF_SYMBOL(check_owner)(struct selprof_open_nest *open)
{
    check_owner(open);
}

EXPORTED PORT_PROBE void SELPROF_SYMBOL(enter_site)(struct selprof_open_nest *open, uint32_t offset)
{
    check_owner(open);
    enter(open, node_at(open, offset), offset & SELPROF_OFFSET_TIMED);
}

PORT_PROBE void SELPROF_SYMBOL(leave_site)(const struct selprof_open_nest *open, uint32_t offset,
                                           uint32_t back)
{
    struct selprof_node *node = node_at(open, offset);
    if (offset & SELPROF_OFFSET_UNWOUND)
        SELPROF_SYMBOL(unwind)(node);
    else if (offset & SELPROF_OFFSET_TIMED)
        SELPROF_SYMBOL(leave)(node);
    else if (add_and_test(&node->returns, 1))
        SELPROF_SYMBOL(stop)(node);
    make_current(open, node == &open->block->root ? open->caller : node_at(open, back));
}
