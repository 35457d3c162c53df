#include "runtime/hosted/snapshot.h"

#include "runtime/hosted/attachments.h"
#include "runtime/hosted/meters.h"
#include "runtime/hosted/modules.h"
#include "runtime/hosted/open_calls.h"
#include "runtime/hosted/paths.h"

enum { RECORD_ALIGNMENT = 8 };

static size_t size_of_bitmap(void)
{
    return round_up(selprof_profile->size / RECORD_ALIGNMENT / 8 + 1, RECORD_ALIGNMENT);
}

size_t selprof_fork_snapshot_size(void)
{
    return sizeof(struct fork_snapshot) + size_of_bitmap() + selprof_profile->size;
}

static void need(struct fork_snapshot *snapshot, const void *record, size_t size)
{
    /* Before it may lie its attachment, or the frame below the first. */
    enum { BEFORE = sizeof(struct selprof_frame) };
    uint32_t start = offset_of(record), end = start + size;
    cover(&snapshot->coverage, start > BEFORE ? start - BEFORE : 0, end);
    if (end > snapshot->needed_size)
        snapshot->needed_size = end;
    snapshot->fingerprint = (snapshot->fingerprint + end) * UINT64_C(0x9e3779b97f4a7c15);
    snapshot->fingerprint ^= snapshot->fingerprint >> 32;
}

static void want_block_of(struct fork_snapshot *snapshot, const struct selprof_node *node)
{
    if (node->site == ROOT_SITE)
        return;
    uint32_t bit = offset_of(block_of(node)) / RECORD_ALIGNMENT;
    snapshot->wanted[bit / 8] |= 1U << bit % 8;
}

static bool is_wanted(const struct fork_snapshot *snapshot, const struct selprof_block *block)
{
    uint32_t bit = offset_of(block) / RECORD_ALIGNMENT;
    return snapshot->wanted[bit / 8] & 1U << bit % 8;
}

static bool may_be_open(const struct selprof_node *node)
{
    if (unreturned_calls(node))
        return true;
    return offset_of(node) < profile_state->inherited_size && node->path &&
           ((const struct path *)at(node->path))->inherited;
}

/* Whether an interrupted probe could have looked the block up, and not yet entered it. */
static bool may_be_next(const struct selprof_block *block)
{
    const struct selprof_node *caller = at(block->caller);
    if (!caller->path || block->merged)
        return true;
    const struct path *anchor = at(anchor_of(at(caller->path)));
    return !offset_of(anchor) || may_be_open(at(anchor->recorded.node));
}

static void need_block(struct fork_snapshot *snapshot, const struct selprof_block *block)
{
    const struct selprof_nest *nest = at(block->nest);
    need(snapshot, nest, size_of_nest(nest));
    need(snapshot, block, nest->block_size);
    for (uint32_t site = 0; has_node(nest, site); site++) {
        const struct path *path = at(node_in(block, site)->path);
        if (!offset_of(path))
            continue;
        need(snapshot, path, sizeof *path);
        const struct meter *meter = attached(path, SELPROF_ATTACHED_METER);
        if (meter)
            need(snapshot, meter, sizeof *meter);
    }
}

/* Blocks with an open call, and those that they name as callers, which are older. */
static void save_blocks(struct fork_snapshot *snapshot, struct saved_context *saved)
{
    bool may_be_in_probe = snapshot->may_be_in_probe && at(saved->offset) == running_context;
    want_block_of(snapshot, current_node(&saved->context));
    for (uint32_t depth = 0; depth < saved->context.recorded.depth; depth++) {
        if (frames_of(saved)[depth].node)
            want_block_of(snapshot, at(frames_of(saved)[depth].node));
    }
    const struct selprof_block *block;
    for (selprof_offset next = saved->context.recorded.blocks; next; next = block->older) {
        block = at(next);
        if (is_wanted(snapshot, block) || may_be_open(&block->root) ||
            (may_be_in_probe && may_be_next(block))) {
            blocks_of(saved)[saved->block_count++] = next;
            need_block(snapshot, block);
            want_block_of(snapshot, at(block->caller));
        }
    }
}

static void save_context(struct fork_snapshot *snapshot, const struct context *context)
{
    struct saved_context *saved = snapshot->contexts_end;
    saved->context = *context;
    saved->offset = offset_of(context);
    saved->block_count = 0;
    const struct selprof_context *recorded = &saved->context.recorded;
    const struct selprof_frame *frames = at(recorded->frames);
    selprof_copy(frames_of(saved), frames, recorded->depth * sizeof *frames);
    need(snapshot, context, sizeof *context);
    need(snapshot, frames, recorded->frame_capacity * sizeof *frames);
    save_blocks(snapshot, saved);
    snapshot->contexts_end = next_saved(saved);
}

static void save_thread(struct fork_snapshot *snapshot)
{
    snapshot->thread = *running_thread;
    need(snapshot, running_thread, sizeof *running_thread);
    const struct selprof_counters *counters;
    for (selprof_offset next = running_thread->recorded.counters; next; next = counters->older) {
        counters = at(next);
        need(snapshot, counters, size_of_counters(at(counters->module)));
    }
    const struct context *context;
    for (selprof_offset next = selprof_profile->contexts; next; next = context->recorded.older) {
        context = at(next);
        if (context == running_context || next == running_thread->context ||
            context->owner == OWNER_STACK || context->owner == OWNER_SUSPENDED ||
            context->owner == OWNER_ABANDONED)
            save_context(snapshot, context);
    }
}

void selprof_take_fork_snapshot(struct fork_snapshot *snapshot, bool may_be_in_probe)
{
    /* After a fork, a store would have to copy its page. */
    for (size_t i = 0, size = size_of_bitmap(); i < size; i += sizeof(uint64_t)) {
        if (*(uint64_t *)&snapshot->wanted[i])
            *(uint64_t *)&snapshot->wanted[i] = 0;
    }
    snapshot->needed_size = 0;
    snapshot->coverage = (struct coverage){0};
    snapshot->profile = *profile_state;
    snapshot->may_be_in_probe = may_be_in_probe;
    /* A child copies the records of switches only into a new profile. */
    snapshot->fingerprint = (uint64_t)selprof_switch_count << 1 | may_be_in_probe;
    snapshot->contexts = snapshot->contexts_end =
        at_address(round_up(address_of(snapshot->wanted + size_of_bitmap()), RECORD_ALIGNMENT));
    need(snapshot, selprof_profile, sizeof(struct profile));
    const struct selprof_module_record *module;
    for (selprof_offset next = selprof_profile->modules; next; next = module->older) {
        module = at(next);
        need(snapshot, module, size_of_module(module));
    }
    if (running_thread)
        save_thread(snapshot);
    /* An interrupted probe may hold the address of any record, and must not find another there. */
    if (may_be_in_probe)
        snapshot->needed_size = selprof_profile->size;
}
