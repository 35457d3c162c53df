#include "runtime/hosted/snapshot.h"

#include "runtime/hosted/modules.h"
#include "runtime/hosted/paths.h"

static void *in_image(const struct fork_snapshot *snapshot, const void *record)
{
    return snapshot->image + offset_of(record);
}

/* Keep the record's pages in the snapshot. Gives its copy, which is still all zeros. */
static void *keep_zeroed(struct fork_snapshot *snapshot, const void *record, size_t size)
{
    for (size_t page = offset_of(record) / SNAPSHOT_PAGE;
         page * SNAPSHOT_PAGE < offset_of(record) + size; page++)
        snapshot->pages[page] = true;
    return in_image(snapshot, record);
}

static void *keep_copy(struct fork_snapshot *snapshot, const void *record, size_t size)
{
    void *copy = keep_zeroed(snapshot, record, size);
    selprof_copy(copy, record, size);
    return copy;
}

static uint64_t unreturned(const struct selprof_node *node)
{
    uint64_t calls = selprof_calls(node->calls);
    uint64_t returns = node->returns & ~SELPROF_CLOCKED;
    return calls > returns ? calls - returns : 0;
}

static void keep_path(struct fork_snapshot *snapshot, struct context *context,
                      const struct selprof_node *node)
{
    const struct selprof_path *path = at(node->path);
    struct selprof_path *copy = keep_zeroed(snapshot, path, sizeof *path);
    copy->inherited = unreturned(node);
    copy->flags = path->flags & PATH_SHARED;
    copy->anchor = path->anchor;
    copy->node = path->node;
    copy->outer_anchor = path->outer_anchor;
    copy->histogram = path->histogram;
    copy->site_flags = path->site_flags;
    copy->context = path->context;
    if (path->meter && copy->inherited) {
        const struct selprof_meter *meter = at(copy->meter = path->meter);
        struct selprof_meter *kept = keep_zeroed(snapshot, meter, sizeof *meter);
        kept->wanted = meter->wanted;
        kept->counter = meter->counter;
    }

    struct selprof_histogram *histogram =
        keep_zeroed(snapshot, at(path->histogram), sizeof *histogram);
    if (!histogram->until_evaluation) {
        selprof_reset_histogram(histogram, path->histogram, function_of(path));
        histogram->older = context->recorded.histograms;
        context->recorded.histograms = path->histogram;
    }
}

static struct selprof_block *keep_block(struct fork_snapshot *snapshot, struct context *context,
                                        const struct selprof_block *block)
{
    const struct selprof_nest *nest = at(block->nest);
    keep_copy(snapshot, nest, size_of_nest(nest));
    struct selprof_block *copy = keep_zeroed(snapshot, block, nest->block_size);
    *copy = *block;
    copy->older = 0;
    for (uint32_t site = 0; has_node(nest, site); site++) {
        const struct selprof_node *node = node_in(block, site);
        struct selprof_node *kept = node_in(copy, site);
        selprof_reset_node(kept, &sites_of(nest)[site], node->path ? unreturned(node) : 0);
        kept->returns = node->returns & SELPROF_CLOCKED;
        kept->site = site;
        kept->path = node->path;
        if (node->path)
            keep_path(snapshot, context, node);
    }
    return copy;
}

/* Whether an interrupted probe could have looked the block up, and not yet entered it. */
static bool may_be_next(const struct selprof_block *block)
{
    const struct selprof_node *caller = at(block->caller);
    if (!caller->path || block->merged)
        return true;
    const struct selprof_path *anchor = at(((const struct selprof_path *)at(caller->path))->anchor);
    return unreturned(at(anchor->node));
}

/* Blocks with an open call, and those that they name as callers, which are older. */
static void keep_blocks(struct fork_snapshot *snapshot, const struct context *context,
                        struct context *copy)
{
    selprof_offset *link = &copy->recorded.blocks;
    const struct selprof_block *block;
    for (selprof_offset next = context->recorded.blocks; next; next = block->older) {
        block = at(next);
        if (!unreturned(&block->root) &&
            !((struct selprof_block *)in_image(snapshot, block))->key &&
            !(snapshot->may_be_in_probe && context == running_context && may_be_next(block)))
            continue;
        *link = next;
        link = &keep_block(snapshot, copy, block)->older;
        const struct selprof_node *caller = at(block->caller);
        if (caller->site != ROOT_SITE)
            ((struct selprof_block *)in_image(snapshot, block_of(caller)))->key = 1;
    }
}

static void keep_frames(struct fork_snapshot *snapshot, const struct context *context, uint64_t now)
{
    const struct selprof_frame *frames = at(context->recorded.frames);
    struct selprof_frame *copies =
        keep_zeroed(snapshot, frames - 1, (context->recorded.frame_capacity + 1) * sizeof *frames);
    for (uint32_t i = 0; i < context->recorded.depth; i++) {
        copies[i + 1] = frames[i];
        copies[i + 1].start = now;
        copies[i + 1].callees = 0;
        copies[i + 1].inherited = true;
    }
}

static void keep_sampling(struct fork_snapshot *snapshot, const struct context *context,
                          struct context *copy)
{
    selprof_offset next = current_node(context)->path;
    for (const struct selprof_path *path; next; next = path->outer_anchor) {
        path = at(next);
        if (path->throttled &&
            !(((struct selprof_node *)at(path->node))->returns & SELPROF_CLOCKED)) {
            ((struct selprof_path *)in_image(snapshot, path))->throttled = true;
            snapshot->needs_sampler = true;
            copy->sampling = SAMPLING_ON;
            copy->sampled_until = copy->suspended_at;
        }
    }
}

static void keep_context(struct fork_snapshot *snapshot, const struct context *context,
                         struct selprof_header *header)
{
    struct context *copy = keep_zeroed(snapshot, context, sizeof *context);
    copy->recorded.current = context->recorded.current;
    copy->recorded.frames = context->recorded.frames;
    copy->recorded.depth = context->recorded.depth;
    copy->recorded.frame_capacity = context->recorded.frame_capacity;
    copy->recorded.flags = context->recorded.flags;
    copy->recorded.thread = header->threads;
    copy->recorded.base = context->recorded.base;
    copy->recorded.root.site = ROOT_SITE;
    copy->recorded.older = header->contexts;
    copy->owner = context->owner;
    copy->stack = context->stack;
    copy->stack_anchor = context->stack_anchor;
    copy->outermost_pointer = context->outermost_pointer;
    copy->outermost_key = context->outermost_key;
    copy->random = context->random;
    copy->jump_target = context->jump_target;
    copy->suspended_at = header->start;
    header->contexts = offset_of(context);
    /* The fork may come from a signal handler, with the current node not yet counted. */
    if (!is_idle(context))
        ((struct selprof_block *)in_image(snapshot, block_of(current_node(context))))->key = 1;
    keep_blocks(snapshot, context, copy);
    keep_frames(snapshot, context, header->start);
    keep_sampling(snapshot, context, copy);
}

static void keep_thread(struct fork_snapshot *snapshot, const struct selprof_thread *thread)
{
    struct selprof_thread *copy = keep_copy(snapshot, thread, sizeof *thread);
    copy->older = copy->spare_context = 0;
    copy->thread_count = 1;
    const struct selprof_counters *counters;
    for (selprof_offset next = thread->counters; next; next = counters->older) {
        counters = at(next);
        struct selprof_counters *kept =
            keep_zeroed(snapshot, counters, size_of_counters(at(counters->module)));
        *kept = *counters;
    }
}

void selprof_take_fork_snapshot(struct fork_snapshot *snapshot)
{
    struct selprof_header *header = keep_copy(snapshot, selprof_profile, sizeof *header);
    header->flags = (header->flags & ~SELPROF_PROFILE_EXITED) | SELPROF_PROFILE_FORKED;
    header->start = header->latest = port_clock();
    header->sample_gap = header->sampler_share = 0;
    header->threads = header->contexts = 0;

    const struct selprof_module_record *module;
    for (selprof_offset next = header->modules; next; next = module->older) {
        module = at(next);
        keep_copy(snapshot, module, module->catalog + module->catalog_size - next);
    }
    if (!selprof_thread)
        return;
    keep_thread(snapshot, selprof_thread);
    header->threads = offset_of(selprof_thread);
    const struct context *context;
    for (selprof_offset next = selprof_profile->contexts; next; next = context->recorded.older) {
        context = at(next);
        if (context == running_context || next == selprof_thread->context ||
            context->owner == OWNER_STACK || context->owner == OWNER_SUSPENDED ||
            context->owner == OWNER_ABANDONED)
            keep_context(snapshot, context, header);
    }
}
