#include "runtime/hosted/inherit.h"

#include "runtime/hosted/modules.h"
#include "runtime/hosted/paths.h"

static void *in_image(const struct inheritance *heir, const void *record)
{
    return heir->image + offset_of(record);
}

/* The record's place in the image, still zeroed. */
static void *keep_place(struct inheritance *heir, const void *record, size_t size)
{
    for (size_t page = offset_of(record) / INHERITED_PAGE;
         page * INHERITED_PAGE < offset_of(record) + size; page++)
        heir->pages[page] = true;
    return in_image(heir, record);
}

static void *keep_copy(struct inheritance *heir, const void *record, size_t size)
{
    void *copy = keep_place(heir, record, size);
    selprof_copy(copy, record, size);
    return copy;
}

static uint64_t unreturned(const struct selprof_node *node)
{
    uint64_t calls = selprof_calls(node->calls);
    uint64_t returns = node->returns & ~SELPROF_CLOCKED;
    return calls > returns ? calls - returns : 0;
}

static void keep_path(struct inheritance *heir, struct stack *stack,
                      const struct selprof_node *node)
{
    const struct selprof_path *path = at(node->path);
    struct selprof_path *copy = keep_place(heir, path, sizeof *path);
    copy->inherited = unreturned(node);
    copy->flags = path->flags & PATH_SHARED;
    copy->anchor = path->anchor;
    copy->node = path->node;
    copy->outer_anchor = path->outer_anchor;
    copy->durations = path->durations;
    copy->site_flags = path->site_flags;
    copy->stack = path->stack;
    if (path->meter && copy->inherited) {
        const struct selprof_meter *meter = at(copy->meter = path->meter);
        struct selprof_meter *kept = keep_place(heir, meter, sizeof *meter);
        kept->wanted = meter->wanted;
        kept->counter = meter->counter;
    }

    struct selprof_durations *durations = keep_place(heir, at(path->durations), sizeof *durations);
    if (!durations->until_review) {
        selprof_reset_durations(durations, path->durations, function_of(path));
        durations->older = stack->recorded.durations;
        stack->recorded.durations = path->durations;
    }
}

static struct selprof_block *keep_block(struct inheritance *heir, struct stack *stack,
                                        const struct selprof_block *block)
{
    const struct selprof_nest *nest = at(block->nest);
    keep_copy(heir, nest, size_of_nest(nest));
    struct selprof_block *copy = keep_place(heir, block, nest->block_size);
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
            keep_path(heir, stack, node);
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
static void keep_blocks(struct inheritance *heir, const struct stack *stack, struct stack *copy)
{
    selprof_offset *link = &copy->recorded.blocks;
    const struct selprof_block *block;
    for (selprof_offset next = stack->recorded.blocks; next; next = block->older) {
        block = at(next);
        if (!unreturned(&block->root) && !((struct selprof_block *)in_image(heir, block))->key &&
            !(heir->may_be_in_probe && stack == running_stack && may_be_next(block)))
            continue;
        *link = next;
        link = &keep_block(heir, copy, block)->older;
        const struct selprof_node *caller = at(block->caller);
        if (caller->site != ROOT_SITE)
            ((struct selprof_block *)in_image(heir, block_of(caller)))->key = 1;
    }
}

static void keep_frames(struct inheritance *heir, const struct stack *stack, uint64_t now)
{
    const struct selprof_frame *frames = at(stack->recorded.frames);
    struct selprof_frame *copies =
        keep_place(heir, frames - 1, (stack->recorded.frame_capacity + 1) * sizeof *frames);
    for (uint32_t i = 0; i < stack->recorded.depth; i++) {
        copies[i + 1] = frames[i];
        copies[i + 1].start = now;
        copies[i + 1].callees = 0;
        copies[i + 1].inherited = true;
    }
}

static void keep_sampling(struct inheritance *heir, const struct stack *stack, struct stack *copy)
{
    selprof_offset next = current_node(stack)->path;
    for (const struct selprof_path *path; next; next = path->outer_anchor) {
        path = at(next);
        if (path->paced && !(((struct selprof_node *)at(path->node))->returns & SELPROF_CLOCKED)) {
            ((struct selprof_path *)in_image(heir, path))->paced = true;
            heir->needs_sampler = copy->paced = true;
        }
    }
}

static void keep_stack(struct inheritance *heir, const struct stack *stack,
                       struct selprof_header *header)
{
    struct stack *copy = keep_place(heir, stack, sizeof *stack);
    copy->recorded.current = stack->recorded.current;
    copy->recorded.frames = stack->recorded.frames;
    copy->recorded.depth = stack->recorded.depth;
    copy->recorded.frame_capacity = stack->recorded.frame_capacity;
    copy->recorded.flags = stack->recorded.flags;
    copy->recorded.thread = header->threads;
    copy->recorded.base = stack->recorded.base;
    copy->recorded.root.site = ROOT_SITE;
    copy->recorded.older = header->stacks;
    copy->holder = stack->holder;
    copy->random = stack->random;
    copy->jump_target = stack->jump_target;
    copy->suspended_at = header->start;
    header->stacks = offset_of(stack);
    /* The fork may come from a signal handler, with the current node not yet counted. */
    if (!is_idle(stack))
        ((struct selprof_block *)in_image(heir, block_of(current_node(stack))))->key = 1;
    keep_blocks(heir, stack, copy);
    keep_frames(heir, stack, header->start);
    keep_sampling(heir, stack, copy);
}

static void keep_thread(struct inheritance *heir, const struct selprof_thread *thread)
{
    struct selprof_thread *copy = keep_copy(heir, thread, sizeof *thread);
    copy->older = copy->spare_stack = 0;
    copy->thread_count = 1;
    const struct selprof_counters *counters;
    for (selprof_offset next = thread->counters; next; next = counters->older) {
        counters = at(next);
        struct selprof_counters *kept =
            keep_place(heir, counters, size_of_counters(at(counters->module)));
        *kept = *counters;
    }
}

void selprof_bequeath(struct inheritance *heir)
{
    struct selprof_header *header = keep_copy(heir, selprof_profile, sizeof *header);
    header->flags = (header->flags & ~SELPROF_PROFILE_EXITED) | SELPROF_PROFILE_FORKED;
    header->start = header->latest = port_clock();
    header->sample_gap = header->sampler_share = 0;
    header->threads = header->stacks = 0;

    const struct selprof_module_record *module;
    for (selprof_offset next = header->modules; next; next = module->older) {
        module = at(next);
        keep_copy(heir, module, module->catalog + module->catalog_size - next);
    }
    if (!selprof_thread)
        return;
    keep_thread(heir, selprof_thread);
    header->threads = offset_of(selprof_thread);
    const struct stack *stack;
    for (selprof_offset next = selprof_profile->stacks; next; next = stack->recorded.older) {
        stack = at(next);
        if (stack == running_stack || stack->holder == HOLDER_SUSPENDED ||
            stack->holder == HOLDER_ABANDONED)
            keep_stack(heir, stack, header);
    }
}
