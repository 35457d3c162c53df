#include "runtime/hosted/paths.h"

#include "runtime/hosted/throttle.h"

struct sink selprof_sink;
bool selprof_slots_are_guarded;

static struct selprof_block *sink_block(void)
{
    selprof_sink.block.context = address_of(&selprof_sink.context);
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

void selprof_reset_histogram(struct selprof_histogram *histogram, selprof_offset offset,
                             uint64_t function)
{
    histogram->pending_bucket = offset + offsetof(struct selprof_histogram, no_pending_bucket);
    histogram->function = function;
    histogram->shortest = UINT64_MAX;
    histogram->until_evaluation = CALLS_PER_EVALUATION;
    histogram->evaluated_at = port_clock();
}

static struct selprof_histogram *histogram_for(struct context *context, uint64_t function)
{
    struct index_key key = {function, SCOPE_HISTOGRAM};
    struct selprof_histogram *histogram = selprof_index_find(context, key);
    if (!histogram &&
        (histogram = selprof_index_add(context, key, &context->chunk, sizeof *histogram))) {
        selprof_reset_histogram(histogram, offset_of(histogram), function);
        histogram->older = context->recorded.histograms;
        publish(&context->recorded.histograms, histogram);
    }
    return histogram;
}

struct selprof_path *selprof_make_path(struct selprof_node *node)
{
    if (node->path)
        return at(node->path);
    struct context *context = context_of(node);
    const struct selprof_site *site = site_of(node);
    const struct selprof_node *parent = selprof_parent_node(node);
    struct selprof_histogram *histogram = histogram_for(context, site->function);
    struct selprof_path *path =
        histogram ? selprof_allocate_in(&context->chunk, sizeof *path) : NULL;
    if (!path)
        return NULL;
    path->node = offset_of(node);
    path->context = address_of(context);
    path->histogram = offset_of(histogram);
    path->site_flags = site->flags;
    if (parent->path)
        path->outer_anchor = ((const struct selprof_path *)at(parent->path))->anchor;
    if (block_of(node)->merged)
        path->flags = SELPROF_PATH_MERGED;
    else if (selprof_is_open_under(path->outer_anchor, site->function))
        path->flags = SELPROF_PATH_RECURSIVE;
    path->anchor = path->flags ? path->outer_anchor : offset_of(path);
    if (!node->site)
        block_of(node)->is_anchor = !path->flags;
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
    if (node->path || !has_space_for_times())
        return node->path ? at(node->path) : NULL;
    uint64_t since = port_clock();
    port_lock();
    struct selprof_path *path = selprof_make_path(node);
    selprof_note_setup(selprof_parent_node(node), since);
    port_unlock();
    return path;
}

/* The profile needs a copy, and so does the runtime once a library is unloaded. */
static const struct selprof_nest *kept_nest(struct context *context,
                                            const struct selprof_nest *nest)
{
    struct index_key key = {nest->key, SCOPE_NEST};
    void *kept = selprof_index_find(context, key);
    if (!kept && (kept = selprof_index_add(context, key, &context->chunk, size_of_nest(nest))))
        selprof_copy(kept, nest, size_of_nest(nest));
    return kept;
}

struct selprof_block *selprof_make_block(struct context *context, const struct selprof_nest *nest,
                                         struct index_key key)
{
    struct selprof_block *block = selprof_index_find(context, key);
    if (block || !(nest = kept_nest(context, nest)) ||
        !(block = selprof_index_add(context, key, &context->probe_chunk, nest->block_size)))
        return block;
    for (uint32_t site = 0; has_node(nest, site); site++) {
        node_in(block, site)->site = site;
        selprof_reset_node(node_in(block, site), &sites_of(nest)[site], 0);
    }
    block->key = nest->key;
    block->context = address_of(context);
    block->caller = offset_of(current_node(context));
    block->nest = offset_of(nest);
    block->merged = key.scope == SCOPE_MERGED;
    if (block->merged)
        selprof_profile->flags |= SELPROF_PROFILE_MERGED;
    block->older = context->recorded.blocks;
    publish(&context->recorded.blocks, block);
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
static struct selprof_block *block_for(struct context *context, const struct selprof_nest *nest,
                                       struct index_key key)
{
    struct selprof_block *block = selprof_index_find(context, key);
    if (!block && key.scope != SCOPE_MERGED && !has_space_for_paths()) {
        key.scope = SCOPE_MERGED;
        block = selprof_index_find(context, key);
    }
    if (block || selprof_arena_full)
        return block;
    uint64_t since = port_clock();
    port_lock();
    block = selprof_make_block(context, nest, key);
    selprof_note_setup(current_node(context), since);
    port_unlock();
    return block;
}

/* Another thread may begin to guard the slots just now. */
static void fill_slot(selprof_offset *slot, const struct selprof_block *block)
{
    if (!selprof_slots_are_guarded)
        __atomic_store_n(slot, offset_of(block), __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&selprof_slots_are_guarded, __ATOMIC_SEQ_CST))
        *slot = offset_of(block) + SLOT_GUARD;
}

struct selprof_block *selprof_find_block(struct context *context, const struct selprof_nest *nest)
{
    if (!context)
        return sink_block();
    end_rest(context);
    struct selprof_block *cached = guarded_block(context, nest->key);
    if (cached)
        return cached;
    struct selprof_node *caller = current_node(context);
    if (caller->site != ROOT_SITE && !caller->path)
        selprof_path_of(caller);
    struct index_key key = key_under(caller, nest);
    struct selprof_block *block = block_for(context, nest, key);
    if (!block)
        return sink_block();
    /* The way into merged blocks is not cached, so that the sampler learns where it was. */
    if (block->merged && key.scope != SCOPE_MERGED)
        context->merged_under = key.scope;
    else
        fill_slot(slot_of(caller, nest->key), block);
    return block;
}
