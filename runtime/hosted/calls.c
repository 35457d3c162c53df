#include "runtime/hosted/calls.h"

#include "runtime/hosted/histograms.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/stacks.h"
#include "runtime/hosted/throttle.h"
#include "runtime/hosted/values.h"
#include "runtime/hosted/waits.h"

enum {
    MAX_FRAMES = 1 << 17,
    MAX_NESTED = 128 /* clocked calls of a hot recursive node within one such call */
};

PORT_PROBE struct selprof_block *selprof_look_up(const struct selprof_nest *nest,
                                                 uintptr_t stack_pointer)
{
    struct context *context = selprof_context_at(stack_pointer, nest);
    if (context)
        end_rest(context);
    return selprof_find_block(context, nest);
}

PORT_PROBE struct selprof_block *SELPROF_SYMBOL(adopt)(struct selprof_block *block)
{
    if (is_sink(block) || selprof_switch_to(at_address(block->context)))
        return block;
    return selprof_look_up(at(block->nest), STACK_POINTER());
}

void *port_allocate(struct context *context, size_t size)
{
    return selprof_allocate_in(&context->chunk, size);
}

void port_finish_call(struct context *context, const struct selprof_frame *frame,
                      const struct call *call, bool is_complete)
{
    struct selprof_node *node = at(frame->node);
    struct path *path = at(node->path);
    /* The sampler, if there is one, shares out the recursion's self time from here on. */
    if (!is_complete && is_running(context))
        path->throttled = context->sampling && !(path->site_flags & SELPROF_SITE_TIMED) &&
                          selprof_prepare_sampling(path);
    if (frame->label > SELPROF_LABEL_INHERITED)
        selprof_end_value(path, frame->label, frame->outermost, call, is_complete);
    if (is_complete && !is_inherited(frame))
        selprof_record_call(node, *call, frame->label);
    /* This duration is too short, but without it the histogram would lack the long calls. */
    else if (frame->first_of_node && path->unclocked_before && is_running(context))
        selprof_add_to_histogram(node, call->ticks);
}

/* Stop clocking the recursion on top of the context. Its total is its anchor's, and loses nothing.
 */
static void stop_clocking_recursion(struct context *context)
{
    uint64_t now = port_clock();
    for (struct selprof_frame frame; (frame = *top_frame(context)).node;) {
        signal_fence();
        if (!(path_of(at(frame.node))->flags & PATH_SHARED))
            break;
        selprof_end_top_call(context, now, frame.outermost ? SELPROF_PATH_APPROXIMATE : 0, false);
    }
}

static bool make_space_for_frame(struct context *context)
{
    const struct selprof_context *recorded = &context->recorded;
    if (recorded->depth == recorded->frame_capacity && recorded->depth < MAX_FRAMES &&
        (recorded->depth < MAX_FRAMES / 128 ? has_space_for_times() : has_space_for_paths())) {
        port_lock();
        selprof_grow_frames(context);
        port_unlock();
    }
    if (recorded->depth == recorded->frame_capacity)
        stop_clocking_recursion(context);
    return recorded->depth < recorded->frame_capacity;
}

/* A merged path does not know what lies outside it, but the frames do. */
static bool is_outermost(const struct context *context, const struct path *path)
{
    if (!(path->recorded.flags & SELPROF_PATH_MERGED))
        return !(path->recorded.flags & SELPROF_PATH_RECURSIVE);
    const struct selprof_frame *frames = at(context->recorded.frames);
    for (uint32_t depth = context->recorded.depth; depth--;) {
        const struct selprof_node *node = at(frames[depth].node);
        if (offset_of(node) && ((const struct path *)at(node->path))->histogram == path->histogram)
            return false;
    }
    return true;
}

static bool owns_context_of(const struct selprof_node *node)
{
    return context_of(node) == running_context || selprof_switch_to(context_of(node));
}

void selprof_begin_call(struct selprof_node *node, uintptr_t stack_pointer)
{
    struct path *path = !is_sink(node) && owns_context_of(node) ? selprof_path_of(node) : NULL;
    if (!path)
        return;
    struct context *context = running_context;
    if (!is_on_stack_of(context, stack_pointer) && selprof_is_stray_call(stack_pointer))
        path->recorded.flags |= SELPROF_PATH_APPROXIMATE;
    if (!(node->returns & SELPROF_CLOCKED)) {
        path->nested = 0;
    } else if (!(path->recorded.flags & PATH_SHARED)) {
        selprof_end_call_of(context, node, port_clock(), SELPROF_PATH_APPROXIMATE);
    } else if (context->throttled && histogram_of(path)->skip && ++path->nested > MAX_NESTED) {
        stop_clocking_recursion(context);
        if (!(node->returns & SELPROF_CLOCKED)) {
            selprof_skip_clocking(context, node, path);
            return;
        }
    }
    if (make_space_for_frame(context))
        note_entry(context, push_frame(context, node, is_outermost(context, path),
                                       !(node->returns & SELPROF_CLOCKED), port_clock));
}

void selprof_end_call(struct selprof_node *node, uint64_t now, bool has_returned)
{
    if (is_sink(node) || !(node->returns & SELPROF_CLOCKED) || !owns_context_of(node))
        return;
    struct context *context = running_context;
    end_rest(context);
    /* The entry of a call from before a fork was counted in the parent, so its return is not. */
    if (has_returned && ((const struct path *)at(node->path))->inherited) {
        const struct selprof_frame *frames = at(context->recorded.frames);
        uint32_t depth = selprof_depth_of(context, node);
        if (depth && is_inherited(&frames[depth - 1]) && node->returns != SELPROF_CLOCKED)
            port_add(&node->returns, -1);
    }
    selprof_end_call_of(context, node, now, 0);
}
