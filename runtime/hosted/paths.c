#include "runtime/hosted/paths.h"

#include "runtime/hosted/pace.h"

struct sink selprof_sink;

static struct selprof_block *sink_block(void)
{
    selprof_sink.block.stack = address_of(&selprof_sink.stack);
    return &selprof_sink.block;
}

static const struct selprof_site *site_of(const struct selprof_node *node)
{
    return &sites_of(at(block_of(node)->nest))[node->site];
}

struct selprof_node *selprof_parent_node(const struct selprof_node *node)
{
    const struct selprof_block *block = block_of(node);
    return node->site ? node_in(block, site_of(node)->parent) : at(block->caller);
}

void selprof_reset_node(struct selprof_node *node, const struct selprof_site *site, uint64_t calls)
{
    node->calls = site->flags & SELPROF_SITE_TIMED ? calls : calls_word(calls, 0);
}

void selprof_reset_durations(struct selprof_durations *durations, selprof_offset place,
                             uint64_t function)
{
    durations->lagging = place + offsetof(struct selprof_durations, nothing_lagging);
    durations->function = function;
    durations->shortest = UINT64_MAX;
    durations->until_review = CALLS_PER_REVIEW;
    durations->reviewed_at = port_clock();
}

static struct selprof_durations *durations_for(struct stack *stack, uint64_t function)
{
    struct index_key key = {function, SCOPE_DURATIONS};
    struct selprof_durations *durations = selprof_index_find(stack, key);
    if (!durations &&
        (durations = selprof_index_add(stack, key, &stack->room, sizeof *durations))) {
        selprof_reset_durations(durations, offset_of(durations), function);
        durations->older = stack->recorded.durations;
        publish(&stack->recorded.durations, durations);
    }
    return durations;
}

struct selprof_path *selprof_make_path(struct selprof_node *node)
{
    if (node->path)
        return at(node->path);
    struct stack *stack = stack_of(node);
    const struct selprof_site *site = site_of(node);
    const struct selprof_node *parent = selprof_parent_node(node);
    struct selprof_durations *durations = durations_for(stack, site->function);
    struct selprof_path *path = durations ? selprof_allocate_in(&stack->room, sizeof *path) : NULL;
    if (!path)
        return NULL;
    path->node = offset_of(node);
    path->stack = address_of(stack);
    path->durations = offset_of(durations);
    path->site_flags = site->flags;
    if (parent->path)
        path->outer_anchor = ((const struct selprof_path *)at(parent->path))->anchor;
    if (block_of(node)->merged)
        path->flags = SELPROF_PATH_MERGED;
    else if (selprof_is_open_under(path->outer_anchor, site->function))
        path->flags = SELPROF_PATH_RECURSIVE;
    path->anchor = path->flags ? path->outer_anchor : offset_of(path);
    publish(&node->path, path);
    return path;
}

void selprof_note_setup(const struct selprof_node *node, uint64_t since)
{
    if (node->path)
        ((struct selprof_path *)at(node->path))->setup += port_clock() - since;
}

struct selprof_path *selprof_path_of(struct selprof_node *node)
{
    if (node->path || !has_room_for_times())
        return node->path ? at(node->path) : NULL;
    uint64_t since = port_clock();
    port_lock();
    struct selprof_path *path = selprof_make_path(node);
    selprof_note_setup(selprof_parent_node(node), since);
    port_unlock();
    return path;
}

/* The profile needs a copy, and so does the runtime once a library is unloaded. */
static const struct selprof_nest *kept_nest(struct stack *stack, const struct selprof_nest *nest)
{
    struct index_key key = {nest->key, SCOPE_NEST};
    void *kept = selprof_index_find(stack, key);
    if (!kept && (kept = selprof_index_add(stack, key, &stack->room, size_of_nest(nest))))
        selprof_copy(kept, nest, size_of_nest(nest));
    return kept;
}

struct selprof_block *selprof_make_block(struct stack *stack, const struct selprof_nest *nest,
                                         struct index_key key)
{
    struct selprof_block *block = selprof_index_find(stack, key);
    if (block || !(nest = kept_nest(stack, nest)) ||
        !(block = selprof_index_add(stack, key, &stack->probe_room, nest->block_size)))
        return block;
    for (uint32_t site = 0; has_node(nest, site); site++) {
        node_in(block, site)->site = site;
        selprof_reset_node(node_in(block, site), &sites_of(nest)[site], 0);
    }
    block->key = nest->key;
    block->stack = address_of(stack);
    block->caller = offset_of(current_node(stack));
    block->nest = offset_of(nest);
    block->merged = key.scope == SCOPE_MERGED;
    if (block->merged)
        selprof_profile->flags |= SELPROF_PROFILE_MERGED;
    block->older = stack->recorded.blocks;
    publish(&stack->recorded.blocks, block);
    return block;
}

/* A caller's anchor and function are all that its callees' blocks depend on. */
static inline struct index_key key_under(const struct selprof_node *caller,
                                         const struct selprof_nest *nest)
{
    if (caller->site == ROOT_SITE)
        return (struct index_key){nest->key, SCOPE_TOP};
    const struct selprof_path *path = at(caller->path);
    bool is_merged = !caller->path || path->flags & SELPROF_PATH_MERGED;
    return (struct index_key){nest->key + site_of(caller)->function * 3,
                              is_merged ? SCOPE_MERGED : path->anchor};
}

/* The block under the key if that exists or may be made, else the merged one. */
static struct selprof_block *block_for(struct stack *stack, const struct selprof_nest *nest,
                                       struct index_key key)
{
    struct selprof_block *block = selprof_index_find(stack, key);
    if (!block && key.scope != SCOPE_MERGED && !has_room_for_paths()) {
        key.scope = SCOPE_MERGED;
        block = selprof_index_find(stack, key);
    }
    if (block || selprof_arena_full)
        return block;
    uint64_t since = port_clock();
    port_lock();
    block = selprof_make_block(stack, nest, key);
    selprof_note_setup(current_node(stack), since);
    port_unlock();
    return block;
}

PORT_PROBE struct selprof_block *SELPROF_SYMBOL(find)(const struct selprof_nest *nest)
{
    struct stack *stack = running_stack;
    if (stack == &selprof_no_stack && !(stack = selprof_attach_stack()))
        return sink_block();
    struct selprof_node *caller = current_node(stack);
    if (caller->site != ROOT_SITE && !caller->path)
        selprof_path_of(caller);
    struct index_key key = key_under(caller, nest);
    struct selprof_block *block = block_for(stack, nest, key);
    if (!block)
        return sink_block();
    /* The way into merged blocks is not cached, so that the sampler learns where it was. */
    if (block->merged && key.scope != SCOPE_MERGED)
        stack->merged_under = key.scope;
    else
        *slot_of(caller, nest->key) = offset_of(block);
    return block;
}

PORT_PROBE struct selprof_block *SELPROF_SYMBOL(adopt)(struct selprof_block *block)
{
    if (is_sink(block) || selprof_resume_stack(at_address(block->stack)))
        return block;
    return SELPROF_SYMBOL(find)(at(block->nest));
}
