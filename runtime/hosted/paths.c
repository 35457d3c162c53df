#include "runtime/hosted/paths.h"

#include "runtime/hosted/index.h"

LARGE struct sink selprof_sink;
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

static bool is_of_function(const void *histogram, const void *function)
{
    return ((const struct selprof_histogram *)histogram)->function == *(const uint64_t *)function;
}

/* The context's record for the function, made if need be; or NULL. */
static struct histogram *make_histogram(struct context *context, uint64_t function)
{
    uint32_t hash = index_hash(INDEX_HISTOGRAM, function);
    struct histogram *histogram = index_find(context->index, hash, is_of_function, &function);
    if (histogram)
        return histogram;
    size_t rows_size = has_space_for_histograms() ? SELPROF_ROWS * sizeof(selprof_offset) : 0;
    size_t slowest_size = rows_size ? sizeof(struct selprof_attachment) +
                                          SELPROF_SLOWEST * sizeof(struct selprof_slow_call)
                                    : 0;
    if (!(histogram =
              selprof_allocate_in(&context->chunk, sizeof *histogram + rows_size + slowest_size)))
        return NULL;
    if (!rows_size)
        set_profile_flag(SELPROF_PROFILE_LACKS_HISTOGRAMS);
    histogram->recorded = (struct selprof_histogram){
        .function = function,
        .shortest = UINT64_MAX,
        .older = context->recorded.histograms,
        .pending_bucket = offset_of(&context->no_bucket),
        .rows = rows_size ? offset_of(histogram + 1) : 0,
    };
    if (slowest_size)
        histogram->slowest =
            add_attachment(&histogram->recorded.attachments,
                           at(histogram->recorded.rows + rows_size), SELPROF_ATTACHED_SLOWEST);
    histogram->until_evaluation = CALLS_PER_EVALUATION;
    histogram->evaluated_at = throttle_clock(context);
    publish(&context->recorded.histograms, histogram);
    selprof_index_add(&context->index, &context->chunk, hash, histogram);
    return histogram;
}

struct path *selprof_make_path(struct selprof_node *node)
{
    if (node->path)
        return at(node->path);
    struct context *context = context_of(node);
    const struct selprof_site *site = site_of(node);
    const struct selprof_node *parent = selprof_parent_node(node);
    struct histogram *histogram = make_histogram(context, site->function);
    struct path *path = histogram ? selprof_allocate_in(&context->chunk, sizeof *path) : NULL;
    if (!path)
        return NULL;
    path->recorded.node = offset_of(node);
    path->context_id = id_of(context);
    path->histogram = offset_of(histogram);
    path->site_flags = site->flags;
    if (site->flags & SELPROF_SITE_TRACED && !selprof_has_traces)
        selprof_has_traces = true;
    if (parent->path)
        path->recorded.outer_anchor = anchor_of(at(parent->path));
    if (block_of(node)->merged || (!parent->path && parent->site != ROOT_SITE))
        path->recorded.flags = SELPROF_PATH_MERGED;
    else if (selprof_is_open_under(path->recorded.outer_anchor, site->function))
        path->recorded.flags = SELPROF_PATH_RECURSIVE;
    if (!node->site)
        block_of(node)->is_anchor = !path->recorded.flags;
    publish(&node->path, path);
    return path;
}

struct path *selprof_path_of(struct selprof_node *node)
{
    if (node->path)
        return at(node->path);
    if (!has_space_for_times() || block_of(node)->merged == SELPROF_MERGED_CALLERS) {
        set_profile_flag(SELPROF_PROFILE_LACKS_TIMES);
        return NULL;
    }
    uint64_t begun = begin_setup();
    port_lock();
    struct path *path = selprof_make_path(node);
    selprof_end_setup(selprof_parent_node(node), begun);
    port_unlock();
    return path;
}

static bool is_same_nest(const void *kept, const void *nest)
{
    return ((const struct selprof_nest *)kept)->key == ((const struct selprof_nest *)nest)->key;
}

/* The profile needs a copy, and so does the runtime once a library is unloaded. */
static const struct selprof_nest *kept_nest(struct context *context,
                                            const struct selprof_nest *nest)
{
    uint32_t hash = index_hash(INDEX_NEST, nest->key);
    void *kept = index_find(profile_state->nests, hash, is_same_nest, nest);
    if (!kept && (kept = selprof_allocate_in(&context->chunk, size_of_nest(nest)))) {
        selprof_copy(kept, nest, size_of_nest(nest));
        selprof_index_add(&profile_state->nests, &context->chunk, hash, kept);
    }
    return kept;
}

void selprof_init_nodes(struct selprof_block *block, const struct selprof_nest *nest)
{
    for (uint32_t site = 0; has_node(nest, site); site++) {
        node_in(block, site)->site = site;
        if (!(sites_of(nest)[site].flags & SELPROF_SITE_TIMED))
            node_in(block, site)->calls = calls_word(0, 0);
    }
}

/* What tells the blocks of a context apart. A caller's function and anchor are all that its
 * callees' blocks depend on. A merged block leaves out one or both. */
struct block_key {
    uint64_t nest, function;
    selprof_offset anchor;
    unsigned merged;
};

static inline struct block_key key_under(const struct selprof_node *caller, uint64_t nest,
                                         unsigned merged)
{
    struct block_key key = {.nest = nest, .merged = merged};
    if (caller->site != ROOT_SITE && merged != SELPROF_MERGED_CALLERS) {
        key.function = site_of(caller)->function;
        key.anchor = merged ? 0 : anchor_of(at(caller->path));
    }
    return key;
}

static inline uint32_t hash_of(struct block_key key)
{
    return index_hash(INDEX_BLOCK, key.nest + key.function * 3 + key.anchor + key.merged);
}

static inline bool has_key(const void *record, const void *wanted)
{
    const struct selprof_block *block = record;
    const struct block_key *key = wanted;
    if (block->key != key->nest || block->merged != key->merged)
        return false;
    struct block_key own = key_under(at(block->caller), block->key, block->merged);
    return own.function == key->function && own.anchor == key->anchor;
}

static struct selprof_block *find_block(const struct context *context,
                                        const struct selprof_nest *nest, unsigned merged)
{
    struct block_key key = key_under(current_node(context), nest->key, merged);
    return index_find(context->index, hash_of(key), has_key, &key);
}

static struct selprof_block *allocate_block(struct context *context, uint32_t size)
{
    struct chunk *chunk = &context->probe_chunk;
    /* Once a child has some blocks, the next lie together, so that their slots take few pages. */
    enum { SOME_BLOCKS = 8 << 10, LARGE_CHUNK = 128 << 10 };
    if (context->has_huge_pages && chunk->next + size > chunk->end &&
        selprof_profile->size_limit >= BASE_SIZE_LIMIT && has_space_for_histograms()) {
        if (chunk->taken >= LARGE_CHUNK)
            selprof_take_huge_page(chunk, &context->chunk);
        else if (chunk->taken >= SOME_BLOCKS && selprof_allocate_in(chunk, LARGE_CHUNK))
            chunk->next -= LARGE_CHUNK;
    }
    return selprof_allocate_in(chunk, size);
}

struct selprof_block *selprof_make_block(struct context *context, const struct selprof_nest *nest,
                                         unsigned merged)
{
    struct selprof_block *block = find_block(context, nest, merged);
    if (block || !(nest = kept_nest(context, nest)) ||
        !(block = allocate_block(context, nest->block_size)))
        return block;
    bool has_caller = merged != SELPROF_MERGED_CALLERS;
    const struct selprof_node *caller =
        has_caller ? current_node(context) : &context->recorded.root;
    selprof_init_nodes(block, nest);
    block->key = nest->key;
    block->context = address_of(context);
    block->caller = offset_of(caller);
    block->nest = offset_of(nest);
    block->merged = merged;
    if (merged)
        set_profile_flag(has_caller ? SELPROF_PROFILE_MERGED : SELPROF_PROFILE_LACKS_CALLERS);
    block->older = context->recorded.blocks;
    publish(&context->recorded.blocks, block);
    selprof_index_add(&context->index, &context->chunk,
                      hash_of(key_under(caller, nest->key, merged)), block);
    return block;
}

/* The most exact block that exists or has space, from the merging given on. */
static struct selprof_block *block_for(struct context *context, const struct selprof_nest *nest,
                                       unsigned merged)
{
    struct selprof_block *block = find_block(context, nest, merged);
    if (!block && !merged && !has_space_for_paths())
        block = find_block(context, nest, merged = SELPROF_MERGED_PATHS);
    if (!block && merged == SELPROF_MERGED_PATHS && !has_space_for_callers())
        block = find_block(context, nest, merged = SELPROF_MERGED_CALLERS);
    if (block || selprof_arena_full)
        return block;
    uint64_t begun = begin_setup();
    port_lock();
    block = selprof_make_block(context, nest, merged);
    selprof_end_setup(current_node(context), begun);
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

bool selprof_fill_slots(const struct context *context, uint64_t least_calls)
{
    enum {
        PREFETCH_DISTANCE = 4096,
        STEPS_PER_MISS = 8,
        BUSY_BLOCKS = 2048,
        FEW_SLOTS = 128 << 10
    };
    selprof_offset guard = selprof_slots_are_guarded ? SLOT_GUARD : 0;
    int64_t gain = 0;
    uint64_t page = 0, in_page = 0, busy_pages = 0;
    selprof_offset lowest_caller = UINT32_MAX, highest_caller = 0;
    const struct selprof_block *block;
    for (selprof_offset next = context->recorded.blocks; next; next = block->older, gain--) {
        block = at(next);
        __builtin_prefetch((const char *)block - PREFETCH_DISTANCE); /* where older ones lie */
        if (!block->merged && selprof_calls(block->root.calls) >= least_calls) {
            *slot_of(at(block->caller), block->key) = next + guard;
            gain += STEPS_PER_MISS;
            lowest_caller = block->caller < lowest_caller ? block->caller : lowest_caller;
            highest_caller = block->caller > highest_caller ? block->caller : highest_caller;
            in_page = next / HUGE_PAGE == page ? in_page + 1 : 0;
            page = next / HUGE_PAGE;
            if (in_page == BUSY_BLOCKS && page < 64)
                busy_pages |= UINT64_C(1) << page;
        }
    }
    profile_state->busy_pages = busy_pages;
    profile_state->has_few_slots = highest_caller - lowest_caller < FEW_SLOTS;
    return gain > 0;
}

struct selprof_block *selprof_find_block(struct context *context, const struct selprof_nest *nest)
{
    if (!context)
        return sink_block();
    struct selprof_block *cached = guarded_block(context, nest->key);
    if (cached)
        return cached;
    struct selprof_node *caller = current_node(context);
    bool is_root = caller->site == ROOT_SITE;
    const struct path *path = is_root ? NULL : selprof_path_of(caller);
    bool has_anchor = path && !(path->recorded.flags & SELPROF_PATH_MERGED);
    bool is_exact = is_root || has_anchor;
    struct selprof_block *block = block_for(context, nest, is_exact ? 0 : SELPROF_MERGED_PATHS);
    if (!block)
        return sink_block();
    /* The way into merged blocks is not cached, so that the sampler learns where it was. */
    if (is_exact && block->merged && (block->root.path || has_space_for_times()))
        context->merged_under = has_anchor ? anchor_of(path) : 0;
    else
        fill_slot(slot_of(caller, nest->key), block);
    return block;
}
