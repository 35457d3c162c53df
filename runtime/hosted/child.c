#include "runtime/hosted/child.h"

#include "runtime/hosted/meters.h"
#include "runtime/hosted/modules.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/sample.h"
#include "runtime/hosted/throttle.h"
#include "runtime/hosted/waits.h"

/* How a child with a large selection throttles. */
enum {
    COLD_COST = 16, /* of clocking a call whose records are out of the cache, to the usual cost */
    MIN_HOT_FUNCTIONS = 64 /* thousands of functions cost much together, even if none is hot */
};

/* The parent's profile. It may have records by now that are newer than the snapshot. */
struct source {
    const char *bytes;
    uint32_t size; /* of the part that both profiles have space for */
    bool may_be_in_probe;
};

static const void *original(const struct source *source, selprof_offset offset, size_t size)
{
    return offset && offset + size <= source->size ? source->bytes + offset : NULL;
}

static bool copy_record(const struct source *source, selprof_offset offset, size_t size)
{
    if (!original(source, offset, size))
        return true;
    if (!port_commit(offset, size))
        return false;
    selprof_copy(at(offset), source->bytes + offset, size);
    return true;
}

bool selprof_begin_child_profile(const struct fork_snapshot *snapshot, const char *parent,
                                 uint32_t inherited_size)
{
    if (!port_commit(0, sizeof(struct profile)))
        return false;
    const struct profile *from = &snapshot->profile;
    struct selprof_header *header = selprof_profile;
    *header = (struct selprof_header){
        .format = SELPROF_FORMAT,
        .flags = SELPROF_PROFILE_FORKED |
                 (from->recorded.flags &
                  (SELPROF_PROFILE_INCOMPLETE | SELPROF_PROFILE_TSC | SELPROF_PROFILE_CNTVCT)),
        .base = from->recorded.base,
        .size = inherited_size,
        .modules = from->recorded.modules,
        .created_unix_ns = from->recorded.created_unix_ns,
        .ns_per_tick = from->recorded.ns_per_tick,
        .clocked_cost = from->recorded.clocked_cost,
        .unclocked_cost = from->recorded.unclocked_cost,
        .counted_cost = from->recorded.counted_cost,
        .rank = from->recorded.rank,
    };
    selprof_copy(header->program, from->recorded.program, sizeof header->program);
    selprof_copy(header->host, from->recorded.host, sizeof header->host);
    profile_state->inherited_size = inherited_size;
    profile_state->modules_size = from->modules_size;
    selprof_update_budget();

    const struct source source = {parent, snapshot->needed_size, false};
    const struct selprof_module_record *module;
    for (selprof_offset next = header->modules; next; next = module->older) {
        module = (const struct selprof_module_record *)(parent + next);
        if (!copy_record(&source, next, size_of_module(module)))
            return false;
    }
    return true;
}

static bool inherit_thread(const struct source *source, const struct thread *saved)
{
    if (!port_commit(offset_of(running_thread), sizeof *running_thread))
        return false;
    struct selprof_thread *thread = &running_thread->recorded;
    if (!thread->thread_count) {
        thread->older = selprof_profile->threads;
        publish(&selprof_profile->threads, thread);
        profile_state->thread_count++;
    }
    const struct selprof_counters *from;
    for (selprof_offset next = saved->recorded.counters; next; next = from->older) {
        from = original(source, next, sizeof *from);
        struct selprof_counters *counters = at(next);
        if (!port_commit(next, size_of_counters(at(from->module))))
            return false;
        if (!counters->module) {
            *counters = (struct selprof_counters){thread->counters, from->module};
            publish(&thread->counters, counters);
        }
    }
    return true;
}

/* A metered call keeps its meter's address until it ends. */
static bool inherit_meter(const struct source *source, const struct path *from, struct path *path)
{
    const struct selprof_attachment *each;
    selprof_offset next = from->recorded.attachments;
    while ((each = original(source, next, sizeof *each)) && each->kind != SELPROF_ATTACHED_METER)
        next = each->older;
    if (!each || !original(source, next, sizeof *each + sizeof(struct meter)))
        return true;
    if (!port_commit(next, sizeof *each + sizeof(struct meter)))
        return false;
    if (path && !attached(path, SELPROF_ATTACHED_METER)) {
        struct selprof_attachment *attachment = at(next);
        struct meter *meter = (struct meter *)(attachment + 1);
        meter->wanted = ((const struct meter *)(each + 1))->wanted;
        meter->counter = ((const struct meter *)(each + 1))->counter;
        selprof_link_attachment(path, attachment, SELPROF_ATTACHED_METER);
    }
    return true;
}

static bool inherit_path(const struct source *source, selprof_offset offset,
                         struct selprof_node *node)
{
    const struct path *from = original(source, offset, sizeof *from);
    if (!from)
        return true;
    struct path *path = selprof_make_path(node);
    if (path)
        path->inherited = true;
    /* An interrupted probe finishes its work in these copies, which nothing else leads to. */
    if (source->may_be_in_probe &&
        (!copy_record(source, offset, sizeof *from) ||
         !copy_record(source, from->histogram, sizeof(struct histogram))))
        return false;
    return inherit_meter(source, from, path);
}

static bool inherit_block(const struct source *source, struct context *context,
                          selprof_offset offset)
{
    const struct selprof_block *from = original(source, offset, sizeof *from);
    const struct selprof_nest *nest = original(source, from->nest, sizeof *nest);
    struct selprof_block *block = at(offset);
    if (!port_commit(offset, nest->block_size))
        return false;
    if (!block->key) {
        if (!copy_record(source, from->nest, size_of_nest(nest)))
            return false;
        selprof_init_nodes(block, nest);
        block->context = from->context;
        block->caller = from->caller;
        block->nest = from->nest;
        block->merged = from->merged;
        if (block->merged)
            set_profile_flag(SELPROF_PROFILE_MERGED);
        block->older = context->recorded.blocks;
        block->key = from->key;
        publish(&context->recorded.blocks, block);
    }
    for (uint32_t site = 0; has_node(nest, site); site++) {
        if (!inherit_path(source, node_in(from, site)->path, node_in(block, site)))
            return false;
    }
    return true;
}

static bool inherit_context(const struct source *source, const struct saved_context *saved)
{
    const struct selprof_context *from = &saved->context.recorded;
    struct context *context = at(saved->offset);
    if (!port_commit(saved->offset, sizeof *context) ||
        !port_commit(from->frames - sizeof(struct selprof_frame),
                     (from->frame_capacity + 1) * sizeof(struct selprof_frame)))
        return false;
    if (context->recorded.frame_capacity < from->frame_capacity) {
        context->recorded.frames = from->frames;
        context->recorded.frame_capacity = from->frame_capacity;
    }
    if (!context->recorded.base) {
        context->recorded.root.site = ROOT_SITE;
        context->recorded.current = address_of(&context->recorded.root);
        context->recorded.thread = offset_of(running_thread);
        context->recorded.older = selprof_profile->contexts;
        context->random = saved->context.random;
        context->recorded.base = from->base;
        publish(&selprof_profile->contexts, context);
    }
    for (uint32_t index = saved->block_count; index--;) {
        if (!inherit_block(source, context, blocks_of(saved)[index]))
            return false;
    }
    return true;
}

bool selprof_inherit_records(const struct fork_snapshot *snapshot, const char *parent)
{
    if (!running_thread)
        return true;
    const struct source source = {parent, snapshot->needed_size, snapshot->may_be_in_probe};
    if (!inherit_thread(&source, &snapshot->thread))
        return false;
    for (const struct saved_context *saved = snapshot->contexts; saved != snapshot->contexts_end;
         saved = next_saved(saved)) {
        if (!inherit_context(&source, saved))
            return false;
    }
    return true;
}

static void open_frames(struct context *context, const struct saved_context *saved, uint64_t now)
{
    struct selprof_frame *frames = at(context->recorded.frames);
    for (uint32_t depth = 0; depth < saved->context.recorded.depth; depth++) {
        struct selprof_frame frame = frames_of(saved)[depth];
        struct selprof_node *node = at(frame.node);
        if (frame.node && node->path)
            set_clocked(node);
        else
            frame.node = 0;
        frame.start = now;
        frame.callees = 0;
        frame.label = SELPROF_LABEL_INHERITED;
        frames[depth] = frame;
    }
    signal_fence();
    context->recorded.depth = saved->context.recorded.depth;
}

/* Only the sampler can time the open calls that have no frame. */
static void sample_unclocked_calls(struct context *context)
{
    struct path *path;
    for (selprof_offset next = current_node(context)->path; next;
         next = path->recorded.outer_anchor) {
        path = at(next);
        const struct selprof_node *node = at(path->recorded.node);
        struct samples *samples =
            node->returns & SELPROF_CLOCKED
                ? NULL
                : selprof_attach(path, SELPROF_ATTACHED_SAMPLES, sizeof *samples);
        if (samples) {
            samples->seen_since = 0;
            path->throttled = true;
            context->sampling = SAMPLING_ON;
        }
    }
}

bool selprof_inherit_calls(const struct fork_snapshot *snapshot)
{
    uint64_t now = port_clock();
    if (selprof_profile->start)
        selprof_profile->idle += now - selprof_profile->latest;
    else
        selprof_profile->start = now;
    selprof_profile->latest = now;
    if (running_thread) {
        keep_earlier_name(&running_thread->recorded);
        selprof_copy(running_thread->recorded.name, snapshot->thread.recorded.name,
                     sizeof running_thread->recorded.name);
        running_thread->recorded.tid = selprof_profile->pid;
        running_thread->recorded.thread_count++;
        running_thread->context = snapshot->thread.context;
        running_thread->state = snapshot->thread.state;
        running_thread->variables = snapshot->thread.variables;
        running_thread->handle = snapshot->thread.handle;
        selprof_begin_checks(running_thread, port_thread_cpu_ns(running_thread));
    }
    for (const struct saved_context *saved = snapshot->contexts; saved != snapshot->contexts_end;
         saved = next_saved(saved)) {
        struct context *context = at(saved->offset);
        context->recorded.flags |= saved->context.recorded.flags;
        context->recorded.current = saved->context.recorded.current;
        context->owner = saved->context.owner;
        context->jump_target = saved->context.jump_target;
        context->standby = saved->context.standby;
        context->suspended_at = now;
        context->stack = saved->context.stack;
        context->stack_anchor = saved->context.stack_anchor;
        context->outermost_pointer = saved->context.outermost_pointer;
        context->outermost_key = saved->context.outermost_key;
        open_frames(context, saved, now);
        if (saved->context.sampling)
            sample_unclocked_calls(context);
    }
    selprof_forget_other_threads();

    bool needs_sampler = false;
    struct context *context;
    for (selprof_offset next = selprof_profile->contexts; next; next = context->recorded.older) {
        context = at(next);
        context->recorded.latest = now;
        context->recorded.runner = 0;
        selprof_begin_sampling(context, now);
        needs_sampler |= context->sampling;
    }
    selprof_note_switch();
    return needs_sampler;
}

void selprof_warm_up(struct context *context)
{
    uint32_t earlier = selprof_profile->earlier_processes;
    context->has_huge_pages = has_large_selection(profile_state);
    if (!earlier)
        return;
    /* Like fibers, children that take turns find their records out of the cache. */
    if (has_large_selection(profile_state)) {
        context->others = COLD_COST - 1;
        if (context->hot_functions < MIN_HOT_FUNCTIONS)
            context->hot_functions = MIN_HOT_FUNCTIONS;
    }
    /* Where each child makes other calls, this is tried ever more seldom. */
    if (context->fills_slots || !(earlier & (earlier - 1)))
        context->fills_slots = selprof_fill_slots(context, earlier / 4 + 1);
}
