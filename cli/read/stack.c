#include "cli/read/stack.h"

#include <stddef.h>
#include <sys/resource.h>

#include "cli/read/format_1.h"
#include "cli/read/histograms.h"

#define MOST_SWEEPS 5

struct stack_reader {
    struct records *records;
    const struct selprof_header *header;
    struct profile_stack *stack;
    selprof_offset root;
    GHashTable *indices; /* a node's offset -> its index + 1 */
    GArray *offsets;     /* uint64_t: of each node, or of its counter if it is brief */
    bool drops_unused;
    GArray *new_indices; /* uint32_t, for drop_unused() */
};

static uint32_t index_at(const struct stack_reader *reader, uint64_t offset)
{
    if (offset > UINT32_MAX)
        return PROFILE_NO_NODE;
    return GPOINTER_TO_UINT(g_hash_table_lookup(reader->indices, GUINT_TO_POINTER(offset))) - 1;
}

static struct profile_node *node_at(const struct stack_reader *reader, uint32_t index)
{
    return &g_array_index(reader->stack->nodes, struct profile_node, index);
}

static uint64_t load(const uint64_t *word)
{
    return __atomic_load_n(word, __ATOMIC_ACQUIRE);
}

static bool read_attachment(struct records *records, uint32_t kind, uint64_t offset,
                            struct node_extras *extras)
{
    if (kind == SELPROF_ATTACHED_SAMPLES) {
        const struct selprof_samples *samples =
            records_find(records, "samples", offset, sizeof *samples);
        if (!samples)
            return false;
        extras->sampled_total = samples->total;
        extras->sampled_squares = samples->squares;
        extras->sampled_longest = samples->longest;
        extras->running_squares = samples->running_squares;
        extras->sampled_waiting = samples->waiting;
        extras->extrapolated_calls = samples->extrapolated_calls;
        extras->extrapolated_total = samples->extrapolated_total;
        extras->extrapolated_squares = samples->extrapolated_squares;
        extras->picked_calls = samples->picked_calls;
    } else if (kind == SELPROF_ATTACHED_METER) {
        extras->meter = records_find(records, "meter", offset, sizeof *extras->meter);
        return extras->meter;
    } else if (kind == SELPROF_ATTACHED_SUMS) {
        extras->sums =
            records_find(records, "sums", offset, SELPROF_MAX_SUMS * sizeof *extras->sums);
        return extras->sums;
    } else if (kind == SELPROF_ATTACHED_LEFT_OPEN) {
        const uint64_t *calls = records_find(records, "open calls", offset, sizeof *calls);
        if (!calls)
            return false;
        extras->left_open = *calls;
    }
    return true;
}

static bool read_path(struct records *records, struct profile_stack *stack,
                      struct profile_node *node)
{
    const struct selprof_path *path = records_find(records, "call path", node->path, sizeof *path);
    if (!path)
        return false;
    node->clocked_calls = path->clocked_calls;
    node->total = path->total;
    node->self = path->self;
    node->setup = path->setup;
    node->setup_left_out = path->setup_left_out;
    node->sampled_self = path->sampled_self;
    node->waiting = path->waiting;
    node->path_flags = path->flags;
    bool is_anchor = !(node->path_flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_MERGED));
    node->anchor = is_anchor ? node->path : path->outer_anchor;
    const struct selprof_attachment *each;
    unsigned count = 0;
    for (selprof_offset next = path->attachments; next; next = each->older) {
        if (++count > RECORDS_MOST_ATTACHMENTS)
            return records_reject(records, "attachment", next);
        each = records_find(records, "attachment", next, sizeof *each);
        if (!each ||
            !read_attachment(records, each->kind, next + sizeof *each, stack_extras(stack, node)))
            return false;
    }
    return true;
}

static bool read_node(struct stack_reader *reader, uint64_t offset, struct profile_node *node)
{
    const struct selprof_node *record =
        records_find(reader->records, "node", offset, sizeof *record);
    if (!record)
        return false;
    /* Load `calls` before `returns`, or a call made between the loads would look unwound. */
    node->calls = selprof_calls(load(&record->calls));
    node->returns = load(&record->returns) & ~SELPROF_CLOCKED;
    node->path = record->path;
    if (!node->path)
        return true;

    return (reader->header->format == 1 ? format_1_read_path : read_path)(reader->records,
                                                                          reader->stack, node);
}

static bool read_counter(struct stack_reader *reader, uint64_t offset, struct profile_node *node)
{
    const uint64_t *counter = records_find(reader->records, "counter", offset, sizeof *counter);
    if (counter)
        node->calls = selprof_calls(load(counter));
    return counter;
}

static bool read_figures(struct stack_reader *reader, uint64_t offset, struct profile_node *node)
{
    return (node->site_flags & SELPROF_SITE_BRIEF ? read_counter : read_node)(reader, offset, node);
}

/* A brief site may share a node's `calls`, which in format 1 has the calls from before a fork. */
static void share_inherited(struct stack_reader *reader, selprof_offset block,
                            const struct selprof_site *sites, uint32_t first)
{
    for (uint32_t index = first; index < reader->stack->nodes->len; index++) {
        if (!(node_at(reader, index)->site_flags & SELPROF_SITE_BRIEF))
            continue;
        uint64_t counter = (uint64_t)block + sites[index - first].offset;
        uint32_t owner = index_at(reader, counter - offsetof(struct selprof_node, calls));
        if (owner != PROFILE_NO_NODE)
            stack_extras(reader->stack, node_at(reader, index))->inherited =
                node_extras(node_at(reader, owner))->inherited;
    }
}

/* Most sites of a real program are never reached on a given path. This removes those of the latest
 * block, whose nodes start at `first`. */
static void drop_unused(struct stack_reader *reader, uint32_t first)
{
    enum { UNUSED = 0, USED = 1 };
    uint32_t count = reader->stack->nodes->len - first, kept = first;
    g_array_set_size(reader->new_indices, count);
    uint32_t *new_indices = memset(reader->new_indices->data, UNUSED, count * sizeof(uint32_t));
    for (uint32_t site = count; site--;) {
        const struct profile_node *node = node_at(reader, first + site);
        if (node->calls || node->path || node->site_flags & SELPROF_SITE_BORROWED)
            new_indices[site] = USED;
        if (new_indices[site] == USED && node->parent - first < count)
            new_indices[node->parent - first] = USED;
    }
    uint64_t *offsets = (uint64_t *)reader->offsets->data;
    for (uint32_t site = 0; site < count; site++) {
        if (new_indices[site] == UNUSED)
            continue;
        struct profile_node *node = node_at(reader, kept);
        *node = *node_at(reader, first + site);
        if (node->parent - first < count)
            node->parent = new_indices[node->parent - first];
        offsets[kept] = offsets[first + site];
        new_indices[site] = kept++;
    }
    g_array_set_size(reader->stack->nodes, kept);
    g_array_set_size(reader->offsets, kept);
}

static bool index_nodes(struct stack_reader *reader, uint32_t first)
{
    for (uint32_t index = first; index < reader->stack->nodes->len; index++) {
        uint64_t offset = g_array_index(reader->offsets, uint64_t, index);
        if (!(node_at(reader, index)->site_flags & SELPROF_SITE_BRIEF) &&
            !g_hash_table_insert(reader->indices, GUINT_TO_POINTER(offset),
                                 GUINT_TO_POINTER(index + 1)))
            return records_reject(reader->records, "node", offset);
    }
    return true;
}

static bool read_block(struct stack_reader *reader, selprof_offset offset)
{
    struct records *records = reader->records;
    struct selprof_block block = *(const struct selprof_block *)(records->bytes + offset);
    uint32_t caller = index_at(reader, block.caller);
    if (caller == PROFILE_NO_NODE && block.caller != reader->root)
        return records_reject(records, "caller of the block", offset);

    const struct selprof_nest *found = records_find(records, "nest", block.nest, sizeof *found);
    if (!found)
        return false;
    struct selprof_nest nest = *found;
    if (!nest.site_count || nest.site_count > SELPROF_MAX_SITES)
        return records_reject(records, "nest", block.nest);
    const struct selprof_site *sites = records_find(records, "nest", block.nest + sizeof nest,
                                                    (uint64_t)nest.site_count * sizeof *sites);
    if (!sites || !records_find(records, "block", offset, nest.block_size) ||
        !records_spend(records, "block", offset, nest.site_count))
        return false;

    uint32_t first = reader->stack->nodes->len;
    bool inherits = false;
    for (uint32_t index = 0; index < nest.site_count; index++) {
        struct selprof_site site = sites[index];
        bool brief = site.flags & SELPROF_SITE_BRIEF;
        bool is_outermost = !index || (brief && site.parent == SELPROF_PARENT_IS_CALLER);
        if (site.offset >= nest.block_size || (brief && !index) ||
            (!is_outermost && site.parent >= index))
            return records_reject(records, "nest", block.nest);
        struct profile_node node = {.function = site.function,
                                    .parent = is_outermost ? caller : first + site.parent,
                                    .site_flags = site.flags};
        uint64_t node_offset = (uint64_t)offset + site.offset;
        if (!read_figures(reader, node_offset, &node))
            return false;
        g_array_append_val(reader->offsets, node_offset);
        if (!brief && !node.path && reader->header->flags & SELPROF_PROFILE_LACKS_TIMES) {
            node.lacks_times = true;
            node.path_flags = block.merged ? SELPROF_PATH_MERGED : 0;
        }
        node.lacks_caller = is_outermost && block.merged == SELPROF_MERGED_CALLERS;
        inherits |= node_extras(&node)->inherited != 0;
        g_array_append_val(reader->stack->nodes, node);
    }
    if (reader->drops_unused && !inherits && nest.site_count > 1)
        drop_unused(reader, first);
    if (!index_nodes(reader, first))
        return false;
    if (inherits)
        share_inherited(reader, offset, sites, first);
    return true;
}

/* Past the size limit, a call from before a fork leaves neither a count nor a path. */
static bool has_used_caller(const struct stack_reader *reader, selprof_offset caller)
{
    const struct selprof_node *node =
        caller == reader->root ? NULL
                               : records_find(reader->records, "caller", caller, sizeof *node);
    return !node || node->path || selprof_calls(load(&node->calls));
}

/* Oldest first, so that a caller is known before its callees. */
static bool read_blocks(struct stack_reader *reader, selprof_offset newest)
{
    g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(selprof_offset));
    for (selprof_offset offset = newest, older; offset; offset = older) {
        const struct selprof_block *block =
            records_find(reader->records, "block", offset, sizeof *block);
        if (!block)
            return false;
        reader->drops_unused = reader->drops_unused && has_used_caller(reader, block->caller);
        older = block->older;
        if (offsets->len > reader->records->size / sizeof *block) /* the list is a loop */
            return records_reject(reader->records, "block", offset);
        g_array_append_val(offsets, offset);
    }
    for (guint index = offsets->len; index--;)
        if (!read_block(reader, g_array_index(offsets, selprof_offset, index)))
            return false;
    return true;
}

static long preemptions(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) ? 0 : usage.ru_nivcsw;
}

/* Finding the records takes long, and a running program goes on meanwhile. So that a caller and its
 * callee are of nearly one instant, all figures are read again in one quick sweep. That is repeated
 * if this thread was preempted in the middle. */
static bool sweep_figures(struct stack_reader *reader, GArray *counts)
{
    for (unsigned sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        long earlier_preemptions = preemptions();
        bool moved = false;
        for (guint index = 0; index < counts->len; index++) {
            struct profile_count *count = &g_array_index(counts, struct profile_count, index);
            count->calls = load(count->counter);
        }
        for (guint index = 0; index < reader->offsets->len; index++) {
            struct profile_node *node = node_at(reader, index);
            uint64_t earlier_calls = node->calls;
            if (!read_figures(reader, g_array_index(reader->offsets, uint64_t, index), node))
                return false;
            moved |= node->calls != earlier_calls;
        }
        if (!moved || preemptions() == earlier_preemptions)
            break;
    }
    return true;
}

static bool read_frames(struct stack_reader *reader, const struct selprof_context *record)
{
    uint64_t depth = MIN(record->depth, record->frame_capacity);
    if (!depth)
        return true;
    const struct selprof_frame *frames =
        records_find(reader->records, "frames", record->frames, depth * sizeof *frames);
    if (!frames || !records_spend(reader->records, "frames", record->frames, depth))
        return false;
    for (uint64_t index = 0; index < depth; index++) {
        struct selprof_frame found = frames[index];
        struct profile_frame frame = {.start = found.start,
                                      .callees = found.callees,
                                      .node = index_at(reader, found.node),
                                      .outermost = found.outermost};
        /* An unknown node is newer than the blocks that were read. */
        if (frame.node != PROFILE_NO_NODE)
            g_array_append_val(reader->stack->frames, frame);
    }
    return true;
}

static bool read_ring(struct stack_reader *reader, selprof_offset offset)
{
    if (!offset)
        return true;
    struct records *records = reader->records;
    const struct selprof_ring *ring = records_claim(records, "ring", offset, sizeof *ring);
    if (!ring)
        return false;
    uint64_t capacity = ring->capacity, written = load(&ring->written);
    if (!capacity || capacity > UINT32_MAX)
        return records_reject(records, "ring", offset);
    const struct selprof_event *events =
        records_find(records, "ring", offset + sizeof *ring, capacity * sizeof *events);
    uint64_t kept = MIN(written, capacity);
    if (!events || !records_spend(records, "ring", offset, kept))
        return false;

    reader->stack->overwritten_events = written - kept;
    for (uint64_t number = written - kept; number < written; number++) {
        struct selprof_event found = events[number % capacity];
        /* A running process advances `written` before it overwrites an event, so check again. */
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        bool overwritten = load(&ring->written) - number > capacity;
        struct profile_event event = {found.start, found.end, index_at(reader, found.node),
                                      found.tid};
        if (!overwritten && event.node != PROFILE_NO_NODE && event.start <= event.end)
            g_array_append_val(reader->stack->events, event);
    }
    return true;
}

/* Whether any call that was read as open has returned since. */
static bool has_returned(const struct stack_reader *reader)
{
    GHashTableIter iterator;
    gpointer offset, index;
    g_hash_table_iter_init(&iterator, reader->indices);
    while (g_hash_table_iter_next(&iterator, &offset, &index)) {
        const struct selprof_node *record =
            (const void *)(reader->records->bytes + GPOINTER_TO_UINT(offset));
        const struct profile_node *node = node_at(reader, GPOINTER_TO_UINT(index) - 1);
        if (node->calls > node->returns &&
            (load(&record->returns) & ~SELPROF_CLOCKED) != node->returns)
            return true;
    }
    return false;
}

struct profile_stack *stack_read(struct records *records, const struct selprof_header *header,
                                 selprof_offset offset, GArray *counts)
{
    const struct selprof_context *record = (const void *)(records->bytes + offset);
    struct profile_stack *stack = stack_new();
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GArray) new_indices = g_array_new(false, false, sizeof(uint32_t));
    struct stack_reader reader = {.records = records,
                                  .header = header,
                                  .stack = stack,
                                  .root = offset + offsetof(struct selprof_context, root),
                                  .indices = indices,
                                  .offsets = offsets,
                                  .drops_unused = header->flags & SELPROF_PROFILE_EXITED,
                                  .new_indices = new_indices};

    /* `current` comes before the blocks, so that it is among them. The frames come after these
     * and the ring, so that a call which ends meanwhile is not timed twice. */
    selprof_address current = load(&record->current);
    bool ok = read_blocks(&reader, __atomic_load_n(&record->blocks, __ATOMIC_ACQUIRE)) &&
              (header->flags & SELPROF_PROFILE_EXITED || sweep_figures(&reader, counts)) &&
              read_ring(&reader, __atomic_load_n(&record->ring, __ATOMIC_ACQUIRE));
    struct selprof_context later = *record;
    if (!ok || !read_frames(&reader, &later) ||
        !histograms_read(records, header->format, indices, later.histograms, stack)) {
        stack_free(stack);
        return NULL;
    }
    stack->record = offset;
    stack->flags = later.flags;
    for (guint index = 0; later.flags & SELPROF_CONTEXT_BLURRED && index < stack->nodes->len;
         index++)
        node_at(&reader, index)->path_flags |= SELPROF_PATH_APPROXIMATE;
    stack->latest = later.latest;
    if (header->format > 1) {
        stack->ran_until = later.ran_until;
        stack->runner = later.runner;
        stack->sampled_running = later.sampled_running;
        stack->sampled_squares = later.sampled_squares;
        stack->unsampled_running = later.unsampled_running;
    }
    stack->current = index_at(&reader, current - header->base);
    stack->moving = !(header->flags & SELPROF_PROFILE_EXITED) &&
                    (later.current != current || has_returned(&reader));
    return stack;
}
