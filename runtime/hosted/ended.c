#include "runtime/hosted/ended.h"

#include "runtime/frames.h"
#include "runtime/hosted/attachments.h"
#include "runtime/hosted/child.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/throttle.h"

/* The sampler misses a fraction of a millisecond of each process, so a short one is clocked. With
 * a large selection, clocking would blur it more. */
enum { MIN_SAMPLED_LIFE_NS = 3000000, MIN_SAMPLED_LARGE_LIFE_NS = 1000000 };

/* So that a reader tells these calls from unwound ones, now that no frame shows them. */
static void leave_open(struct selprof_node *node, uint64_t most)
{
    uint64_t calls = unreturned_calls(node) < most ? unreturned_calls(node) : most;
    if (!calls)
        return;
    /* The process may have ended in the entry that was to make the path. */
    struct path *path = selprof_path_of(node);
    uint64_t *left_open =
        path ? selprof_attach(path, SELPROF_ATTACHED_LEFT_OPEN, sizeof *left_open) : NULL;
    node->returns += calls;
    if (left_open)
        *left_open += calls;
}

static void leave_all_open(const struct context *context)
{
    const struct selprof_block *block;
    for (selprof_offset next = context->recorded.blocks; next; next = block->older) {
        block = at(next);
        for (uint32_t site = 0; has_node(at(block->nest), site); site++)
            leave_open(node_in(block, site), UINT64_MAX);
    }
}

static void close_context(struct context *context, uint64_t end)
{
    /* A recursion hides open calls from the frames and the chain, and so does a death in a probe.
     * Without a jump, all calls that have not returned are open. */
    bool hides_calls = !(selprof_profile->flags & SELPROF_PROFILE_EXITED);
    for (struct selprof_node *node = current_node(context); node->site != ROOT_SITE;
         node = selprof_parent_node(node)) {
        if (node->path) /* a store comes first, or the page would fault twice */
            port_add(&path_of(node)->setup, 0);
        hides_calls |= node->path && path_of(node)->flags & PATH_SHARED;
        if (!selprof_depth_of(context, node)) {
            leave_open(node, 1);
            clear_clocked(node); /* the sampler's trap */
        }
    }
    while (context->recorded.depth) {
        const struct selprof_frame *frame = top_frame(context);
        bool is_own = frame->node && !is_inherited(frame);
        bool was_in_exit = is_own && !unreturned_calls(at(frame->node));
        if (is_own)
            leave_open(at(frame->node), 1);
        selprof_end_top_call(context, end, 0, was_in_exit);
    }
    if (hides_calls && !(context->recorded.flags & SELPROF_CONTEXT_JUMPED))
        leave_all_open(context);
    set_current(context, &context->recorded.root);
    context->owner = OWNER_NONE;
    context->jump_target = false;
    context->standby = (struct open_calls){0}; /* it lay in that process */
}

/* The same moment as a reader takes for the end. */
static uint64_t end_of_process(void)
{
    uint64_t end = selprof_profile->latest;
    struct context *context;
    for (selprof_offset next = selprof_profile->contexts; next; next = context->recorded.older) {
        context = at(next);
        /* A store comes first, or the page would fault twice. */
        __atomic_store_n(&context->recorded.runner, 0, __ATOMIC_SEQ_CST);
        end = context->recorded.latest > end ? context->recorded.latest : end;
        end = top_frame(context)->start > end ? top_frame(context)->start : end;
    }
    return end;
}

void selprof_close_ended_process(void)
{
    struct selprof_header *header = selprof_profile;
    header->latest = end_of_process();
    uint64_t mean_life =
        (header->latest - header->start - header->idle) / (header->earlier_processes + 1);
    uint64_t least_ns =
        has_large_selection(profile_state) ? MIN_SAMPLED_LARGE_LIFE_NS : MIN_SAMPLED_LIFE_NS;
    bool is_short_lived = mean_life < (least_ns << SELPROF_FRACTION_BITS) / header->ns_per_tick;

    struct context *own = running_context;
    selprof_set_context(&selprof_no_context);
    struct context *context;
    for (selprof_offset next = header->contexts; next; next = context->recorded.older) {
        close_context(context = at(next), header->latest);
        if (is_short_lived) /* each such child is clocked at first, like any short run */
            selprof_stop_throttling(context);
        context->sampling = context->throttled ? SAMPLING_ON : SAMPLING_OFF;
    }
    selprof_set_context(own);

    struct thread *thread;
    for (selprof_offset next = header->threads; next; next = thread->recorded.older) {
        thread = at(next);
        thread->context = thread->spare_context = 0;
        thread->handle = 0;
    }
    header->earlier_processes++;
    header->earlier_unfinished += !(header->flags & SELPROF_PROFILE_EXITED);
    header->flags &= ~SELPROF_PROFILE_EXITED;
}

struct walk {
    const char *bytes;
    uint64_t size, steps_left;
    bool found; /* a call, or damage */
};

/* NULL at a list's end, and once something is found. */
static const void *visit(struct walk *walk, uint64_t offset, uint64_t size)
{
    if (offset && (offset % sizeof(uint64_t) || offset + size > walk->size || !walk->steps_left--))
        walk->found = true;
    return offset && !walk->found ? walk->bytes + offset : NULL;
}

static void visit_counter(struct walk *walk, uint64_t offset)
{
    const uint64_t *counter = visit(walk, offset, sizeof *counter);
    walk->found |= counter && selprof_calls(*counter);
}

static void visit_block(struct walk *walk, selprof_offset block, selprof_offset nest_offset)
{
    const struct selprof_nest *nest = visit(walk, nest_offset, sizeof *nest);
    for (uint64_t index = 0; nest && !walk->found && index < nest->site_count; index++) {
        const struct selprof_site *site =
            visit(walk, nest_offset + sizeof *nest + index * sizeof *site, sizeof *site);
        if (site)
            visit_counter(walk, (uint64_t)block + site->offset);
    }
}

static void visit_counters(struct walk *walk, selprof_offset next)
{
    for (const struct selprof_counters *counters; (counters = visit(walk, next, sizeof *counters));
         next = counters->older) {
        const struct selprof_module_record *module = visit(walk, counters->module, sizeof *module);
        for (uint64_t index = 0; module && !walk->found && index < module->counted_count; index++)
            visit_counter(walk, next + sizeof *counters + index * sizeof(uint64_t));
    }
}

bool selprof_is_unused(const struct selprof_header *header, uint64_t size)
{
    struct walk walk = {(const char *)header, size, size,
                        header->flags & (SELPROF_PROFILE_EXITED | SELPROF_PROFILE_INCOMPLETE) ||
                            header->earlier_unfinished != header->earlier_processes ||
                            header->lost_children || header->next_in_file};
    const struct selprof_thread *thread;
    for (selprof_offset next = header->threads; (thread = visit(&walk, next, sizeof *thread));
         next = thread->older)
        visit_counters(&walk, thread->counters);
    const struct selprof_context *context;
    for (selprof_offset next = header->contexts; (context = visit(&walk, next, sizeof *context));
         next = context->older) {
        const struct selprof_block *block;
        for (selprof_offset each = context->blocks; (block = visit(&walk, each, sizeof *block));
             each = block->older)
            visit_block(&walk, each, block->nest);
    }
    return !walk.found;
}
