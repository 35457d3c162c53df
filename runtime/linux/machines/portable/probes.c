/* What probes in line do, for a machine that has none. abi/portable.h describes these. */
#include "runtime/hosted/probes.h"

#include "abi/portable.h"
#include "runtime/hosted/modules.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/tail_calls.h"

PORT_PER_THREAD uint64_t selprof_no_bias;

/* A token is the block's offset, with the caller's above it; or 0 where there was no space. */
static uint64_t token_of(const struct selprof_block *block, const struct selprof_node *caller)
{
    return is_sink(block) ? 0 : (uint64_t)offset_of(caller) << 32 | offset_of(block);
}

static void *in_block(uint64_t token, uint32_t offset)
{
    return at((selprof_offset)token + (offset & ~SELPROF_OFFSET_FLAGS));
}

static void make_current(const struct selprof_block *block, const struct selprof_node *node)
{
    signal_fence();
    ((struct context *)at_address(block->context))->recorded.current = address_of(node);
    signal_fence();
}

static bool add_and_test(uint64_t *word, uint64_t amount)
{
    return (int64_t)__atomic_add_fetch(word, amount, __ATOMIC_RELAXED) < 0;
}

static inline void enter(struct selprof_block *block, struct selprof_node *node, bool is_timed)
{
    make_current(block, node);
    if (is_timed)
        SELPROF_SYMBOL(enter)(node);
    else if (add_and_test(&node->calls, UINT64_C(1) << SELPROF_COUNTDOWN_SHIFT))
        SELPROF_SYMBOL(start)(node);
}

static inline uint64_t look_up(const struct selprof_nest *nest)
{
    const struct context *context = running_context;
    const struct selprof_node *caller = current_node(context);
    struct selprof_block *block = caller ? at(*slot_of(caller, nest->key)) : NULL;
    if (__builtin_expect(!block || block->key != nest->key, 0)) {
        if (is_sink(block = SELPROF_SYMBOL(find)(nest)))
            return 0;
        caller = current_node(at_address(block->context));
    }
    return token_of(block, caller);
}

EXPORTED uint64_t SELPROF_SYMBOL(find_nest)(const struct selprof_nest *nest)
{
    return look_up(nest);
}

EXPORTED uint64_t SELPROF_SYMBOL(enter_nest)(const struct selprof_nest *nest)
{
    uint64_t token = look_up(nest);
    if (token)
        enter(in_block(token, 0), in_block(token, 0), sites_of(nest)->flags & SELPROF_SITE_TIMED);
    return token;
}

EXPORTED uint64_t SELPROF_SYMBOL(check_owner)(uint64_t token)
{
    struct selprof_block *block = in_block(token, 0);
    if (!token || at_address(block->context) == running_context)
        return token;
    const struct selprof_block *adopted = SELPROF_SYMBOL(adopt)(block);
    return adopted == block ? token : token_of(adopted, current_node(at_address(adopted->context)));
}

EXPORTED void SELPROF_SYMBOL(enter_site)(uint64_t token, uint32_t offset)
{
    if (token)
        enter(in_block(token, 0), in_block(token, offset), offset & SELPROF_OFFSET_TIMED);
}

EXPORTED void SELPROF_SYMBOL(count_brief)(uint64_t token, uint32_t offset, uint64_t calls)
{
    if (token)
        port_add(in_block(token, offset), calls);
}

EXPORTED void SELPROF_SYMBOL(leave_site)(uint64_t token, uint32_t offset, uint32_t back)
{
    if (!token)
        return;
    struct selprof_node *node = in_block(token, offset);
    if (offset & SELPROF_OFFSET_UNWOUND)
        SELPROF_SYMBOL(unwind)(node);
    else if (offset & SELPROF_OFFSET_TIMED)
        SELPROF_SYMBOL(leave)(node);
    else if (add_and_test(&node->returns, 1))
        SELPROF_SYMBOL(stop)(node);
    make_current(in_block(token, 0), node->site ? in_block(token, back) : at(token >> 32));
}

EXPORTED bool SELPROF_SYMBOL(site_may_jump)(uint64_t token, uint32_t offset, const void *own_return, const void *kept_return)
{
    return SELPROF_SYMBOL(may_jump)(token ? in_block(token, offset) : NULL, own_return, kept_return);
}

EXPORTED void SELPROF_SYMBOL(resume_site)(uint64_t token, uint32_t offset)
{
    if (token)
        make_current(in_block(token, 0), in_block(token, offset));
}

EXPORTED void SELPROF_SYMBOL(count)(struct selprof_module *module, const uint64_t *id, uint64_t calls)
{
    const uint64_t *own = at_address(address_of(&selprof_no_bias) + module->bias_tls_offset);
    uintptr_t bias = *own;
    if (__builtin_expect(bias % 2 == 0, 0))
        bias = SELPROF_SYMBOL(counters)(module);
    port_add((uint64_t *)((uintptr_t)id + bias - 1), calls);
}
