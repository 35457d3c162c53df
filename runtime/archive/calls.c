#include "runtime/archive/calls.h"

#include "runtime/frames.h"
#include "runtime/hosted/paths.h"

/* A context of the source, and the archive's for it. */
struct contexts {
    struct selprof_context *to;
    const struct selprof_context *from;
    selprof_offset from_root;
};

static void check_nest(struct archive *archive, const struct selprof_nest *nest)
{
    uint32_t nodes = 0;
    while (has_node(nest, nodes))
        nodes++;
    require(archive, nodes && nodes <= SELPROF_MAX_NODES && nest->site_count <= SELPROF_MAX_SITES &&
                         nest->block_size >= selprof_node_offset(nodes));
    for (uint32_t index = 0; index < nest->site_count; index++) {
        const struct selprof_site *site = &sites_of(nest)[index];
        bool has_parent = !index || site->parent < index ||
                          (index >= nodes && site->parent == SELPROF_PARENT_IS_CALLER);
        bool is_in_place = index < nodes
                               ? site->offset == selprof_node_offset(index)
                               : !has_node(nest, index) && site->offset % sizeof(uint64_t) == 0 &&
                                     site->offset <= nest->block_size - sizeof(uint64_t);
        require(archive, has_parent && is_in_place);
    }
}

static const struct selprof_nest *add_nest(struct archive *archive, selprof_offset offset)
{
    uint32_t *place = selprof_place(archive, PLACE_OF_NEST, offset);
    if (*place)
        return in_archive(archive, *place);
    const struct selprof_nest *from = selprof_from_source(archive, offset, sizeof *from);
    size_t size = size_of_nest(from);
    check_nest(archive, selprof_from_source(archive, offset, size));
    uint32_t *known = selprof_archived(archive, ARCHIVED_NEST, NULL, from->key);
    if (!*known)
        *known = offset_in(archive, selprof_new_record(archive, size, from, size));
    const struct selprof_nest *nest = in_archive(archive, *place = *known);
    require(archive, size_of_nest(nest) == size && selprof_same(nest, from, size));
    return nest;
}

selprof_offset selprof_archived_node(struct archive *archive, const struct selprof_context *context,
                                     selprof_offset node)
{
    selprof_offset found = *selprof_place(archive, PLACE_OF_NODE, node);
    return found && block_of(in_archive(archive, found))->context == offset_in(archive, context)
               ? found
               : 0;
}

static uint64_t *left_open_of(struct archive *archive, struct selprof_path *path)
{
    return selprof_archived_attachment(archive, &path->attachments, SELPROF_ATTACHED_LEFT_OPEN,
                                       sizeof(uint64_t));
}

static void add_attachment_to(struct archive *archive, struct selprof_path *path, uint32_t kind,
                              uint64_t offset)
{
    static const uint16_t sizes[] = {[SELPROF_ATTACHED_SAMPLES] = sizeof(struct selprof_samples),
                                     [SELPROF_ATTACHED_METER] = sizeof(struct selprof_meter),
                                     [SELPROF_ATTACHED_LEFT_OPEN] = sizeof(uint64_t),
                                     [SELPROF_ATTACHED_SUMS] = SELPROF_MAX_SUMS * sizeof(int64_t)};
    require(archive, kind && kind < sizeof sizes / sizeof *sizes);
    const void *from = selprof_from_source(archive, offset, sizes[kind]);
    void *to = selprof_archived_attachment(archive, &path->attachments, kind, sizes[kind]);
    if (kind == SELPROF_ATTACHED_SAMPLES) {
        struct selprof_samples *samples = to;
        uint64_t longest =
            larger(samples->longest, ((const struct selprof_samples *)from)->longest);
        add_words(samples, from, sizeof *samples);
        samples->longest = longest;
    } else if (kind == SELPROF_ATTACHED_METER) {
        struct selprof_meter *meter = to;
        add_words(meter, from, offsetof(struct selprof_meter, errors));
        for (int metric = 0; metric < SELPROF_METRICS; metric++)
            meter->errors[metric] =
                larger(meter->errors[metric], ((const struct selprof_meter *)from)->errors[metric]);
    } else {
        add_words(to, from, sizes[kind]);
    }
}

static struct selprof_path *add_path(struct archive *archive, struct selprof_node *node,
                                     const struct selprof_node *parent, selprof_offset offset)
{
    struct selprof_path *path;
    if (!node->path)
        node->path = offset_in(archive, selprof_new_record(archive, sizeof *path, NULL, 0));
    path = in_archive(archive, node->path);
    path->node = offset_in(archive, node);
    if (parent->path) {
        const struct selprof_path *outer = in_archive(archive, parent->path);
        path->outer_anchor = outer->flags & PATH_SHARED ? outer->outer_anchor : parent->path;
    }
    if (!offset)
        return path;
    const struct selprof_path *from = selprof_from_source(archive, offset, sizeof *from);
    add_words(path, from, offsetof(struct selprof_path, flags));
    path->flags |= from->flags;
    path->setup_left_out += from->setup_left_out;
    const struct selprof_attachment *each;
    for (selprof_offset next = from->attachments; next; next = each->older) {
        each = selprof_from_source(archive, next, sizeof *each);
        add_attachment_to(archive, path, each->kind, (uint64_t)next + sizeof *each);
    }
    return path;
}

/* A probe counts an entry before it makes the node current, and the process may have died between.
 */
static bool may_be_in_entry(struct archive *archive, const struct contexts *contexts,
                            const struct selprof_node *parent)
{
    const struct selprof_header *header = &archive->source.header;
    selprof_offset current = contexts->from->current - header->base;
    return !(header->flags & SELPROF_PROFILE_EXITED) &&
           (current == contexts->from_root
                ? parent == &contexts->to->root
                : offset_in(archive, parent) ==
                      selprof_archived_node(archive, contexts->to, current));
}

/* A node's first entry makes its path, and the process may have ended before that. */
static bool is_in_first_entry(const struct archive *archive, const struct selprof_node *node)
{
    return selprof_calls(node->calls) == 1 && unreturned_calls(node) &&
           !(archive->source.header.flags & SELPROF_PROFILE_LACKS_TIMES);
}

static void add_node(struct archive *archive, const struct contexts *contexts,
                     struct selprof_node *node, const struct selprof_node *parent,
                     selprof_offset offset)
{
    const struct selprof_node *from = selprof_from_source(archive, offset, sizeof *from);
    /* A call from before a fork returns without having been counted. */
    uint64_t calls = selprof_calls(from->calls), open = unreturned_calls(from);
    node->calls += calls;
    node->returns += calls - open;
    archive->calls += calls;
    *selprof_place(archive, PLACE_OF_NODE, offset) = offset_in(archive, node);
    if (!from->path && !is_in_first_entry(archive, from)) {
        /* Only a path could say that they are open, but they must not pass for unwound. */
        node->returns += contexts->from->flags & SELPROF_CONTEXT_JUMPED
                             ? smaller(open, *selprof_place(archive, OPEN_CALLS, offset))
                             : open;
        return;
    }
    struct selprof_path *path = add_path(archive, node, parent, from->path);
    /* A recursion hides open calls. Without a jump, all of its calls that have not returned are. */
    if (open && (contexts->from->flags & SELPROF_CONTEXT_JUMPED || !(path->flags & PATH_SHARED)))
        open = smaller(open, larger(*selprof_place(archive, OPEN_CALLS, offset),
                                    may_be_in_entry(archive, contexts, parent)));
    if (open) {
        node->returns += open;
        *left_open_of(archive, path) += open;
    }
}

/* Calls that had no space for their times must not be added to those that had. */
static uint64_t key_of_block(struct archive *archive, const struct selprof_block *from,
                             const struct selprof_nest *nest)
{
    uint32_t variant = from->merged;
    for (uint32_t site = 0; has_node(nest, site); site++) {
        const struct selprof_node *node = node_in(from, site);
        if (selprof_calls(node->calls) && !node->path && !is_in_first_entry(archive, node))
            variant = (variant + 4 * (site + 1)) * UINT32_C(0x9e3779b1);
    }
    return (uint64_t)variant << 32 | offset_in(archive, nest);
}

static struct selprof_block *find_block(struct archive *archive, const struct contexts *contexts,
                                        const struct selprof_block *from,
                                        const struct selprof_nest *nest)
{
    struct selprof_context *context = contexts->to;
    selprof_offset caller = from->caller == contexts->from_root
                                ? offset_in(archive, &context->root)
                                : selprof_archived_node(archive, context, from->caller);
    require(archive, caller);
    uint32_t *known = selprof_archived(archive, ARCHIVED_BLOCK, in_archive(archive, caller),
                                       key_of_block(archive, from, nest));
    if (*known)
        return in_archive(archive, *known);
    struct selprof_block *block = selprof_new_record(archive, nest->block_size, NULL, 0);
    *block = (struct selprof_block){.key = nest->key,
                                    .context = offset_in(archive, context),
                                    .caller = caller,
                                    .nest = offset_in(archive, nest),
                                    .older = context->blocks,
                                    .merged = from->merged};
    for (uint32_t site = 0; has_node(nest, site); site++)
        node_in(block, site)->site = site;
    context->blocks = *known = offset_in(archive, block);
    return block;
}

/* Gives the next of the list. */
static selprof_offset add_block(struct archive *archive, const struct contexts *contexts,
                                selprof_offset offset)
{
    const struct selprof_block *from = selprof_from_source(archive, offset, sizeof *from);
    const struct selprof_nest *nest = add_nest(archive, from->nest);
    selprof_from_source(archive, offset, nest->block_size);
    struct selprof_block *block = find_block(archive, contexts, from, nest);
    uint32_t site = 0;
    for (; has_node(nest, site); site++) {
        const struct selprof_node *parent =
            site ? node_in(block, sites_of(nest)[site].parent) : in_archive(archive, block->caller);
        add_node(archive, contexts, node_in(block, site), parent,
                 offset + selprof_node_offset(site));
    }
    for (uint32_t word = selprof_node_offset(site) / sizeof(uint64_t);
         word < nest->block_size / sizeof(uint64_t); word++)
        ((uint64_t *)block)[word] += selprof_calls(((const uint64_t *)from)[word]);
    return from->older;
}

/* Those that have a frame, or are on the way to the current node. */
static void count_open_calls(struct archive *archive, const struct contexts *contexts,
                             const struct selprof_frame *frames, uint32_t depth)
{
    while (depth--)
        ++*selprof_place(archive, OPEN_CALLS, frames[depth].node);
    /* In a full profile, the current node may be the sink's. */
    for (uint64_t next = contexts->from->current - archive->source.header.base;
         next != contexts->from_root && next < archive->source.size;) {
        const struct selprof_node *node = selprof_from_source(archive, next, sizeof *node);
        uint32_t *open = selprof_place(archive, OPEN_CALLS, next);
        *open += !*open;
        next -= selprof_node_offset(node->site);
        const struct selprof_block *block = selprof_from_source(archive, next, sizeof *block);
        const struct selprof_nest *nest = add_nest(archive, block->nest);
        require(archive, has_node(nest, node->site));
        next = node->site ? next + selprof_node_offset(sites_of(nest)[node->site].parent)
                          : block->caller;
    }
}

/* When standby probes of the node's function were switched off, if that was after `start`; or 0. */
static uint64_t switched_off_at(struct archive *archive, const struct selprof_node *node,
                                uint64_t start)
{
    const struct selprof_nest *nest = in_archive(archive, block_of(node)->nest);
    selprof_offset found =
        *selprof_archived(archive, ARCHIVED_SWITCH, NULL, sites_of(nest)[node->site].function);
    const struct selprof_switch_record *record = in_archive(archive, found);
    return found && start < record->off_at ? record->off_at : 0;
}

static void end_open_calls(struct archive *archive, const struct contexts *contexts,
                           const struct selprof_frame *frames, uint32_t depth)
{
    uint64_t end = archive->source.end, above = 0;
    bool has_latest_wait = false;
    while (depth--) {
        const struct selprof_frame *frame = &frames[depth];
        selprof_offset found = selprof_archived_node(archive, contexts->to, frame->node);
        const struct selprof_node *node = in_archive(archive, found);
        if (!found || !node->path)
            continue;
        struct selprof_path *path = in_archive(archive, node->path);
        uint64_t ticks = excess_of(end, frame->start), inner = frame->callees + above;
        uint64_t off_at = switched_off_at(archive, node, frame->start);
        if (off_at) {
            ticks = smaller(ticks, larger(off_at - frame->start, inner));
        } else if (!has_latest_wait) {
            uint64_t ran_until = larger(contexts->from->latest, contexts->from->ran_until);
            path->waiting += (int64_t)excess_of(end, larger(ran_until, frame->start));
            has_latest_wait = true;
        }
        /* An exit counts the return first, and the process may have died before it did the rest. */
        const struct selprof_node *from = selprof_from_source(archive, frame->node, sizeof *from);
        path->clocked_calls += !is_inherited(frame) && !unreturned_calls(from);
        path->total += frame->outermost ? ticks : 0;
        path->self += excess_of(ticks, inner);
        above = ticks;
    }
}

void selprof_archive_calls(struct archive *archive, struct selprof_context *context,
                           const struct selprof_context *from, selprof_offset from_offset)
{
    const struct contexts contexts = {context, from,
                                      from_offset + offsetof(struct selprof_context, root)};
    uint32_t depth;
    const struct selprof_frame *frames = selprof_frames_of(archive, from, &depth);
    count_open_calls(archive, &contexts, frames, depth);
    /* A block's caller is in an older one. */
    selprof_offset next =
        selprof_reverse_list(archive, from->blocks, offsetof(struct selprof_block, older));
    while (next)
        next = add_block(archive, &contexts, next);
    end_open_calls(archive, &contexts, frames, depth);
}
