#include "runtime/hosted/calls.h"

#include "runtime/hosted/durations.h"
#include "runtime/hosted/pace.h"
#include "runtime/hosted/paths.h"

enum {
    MOST_FRAMES = 1 << 17,
    MOST_NESTED = 128 /* clocked calls of a hot recursive node within one such call */
};

void *port_allocate(struct stack *stack, size_t size)
{
    return selprof_allocate_in(&stack->room, size);
}

void port_finish_call(struct stack *stack, const struct selprof_frame *frame,
                      const struct call *call, bool is_whole)
{
    struct selprof_node *node = at(frame->node);
    struct selprof_path *path = at(node->path);
    /* A reader takes the calls from before a fork to be unreturned, however they ended. */
    if (frame->inherited && !(path->flags & PATH_SHARED))
        node->returns = 0;
    /* The sampler, if there is one, shares out a retired recursion's self time from here on. */
    if (!is_whole && is_running(stack))
        path->paced = stack->paced && !(path->site_flags & SELPROF_SITE_TIMED);
    if (is_whole && !frame->inherited)
        selprof_record_call(node, *call);
    else if (frame->first_of_node && path->unclocked_before && is_running(stack))
        selprof_add_to_histogram(node,
                                 call->ticks); /* too short, but it stands for the long calls */
}

/* Stop clocking the recursion on top of the stack. Its total is its anchor's, and loses nothing. */
static void retire_recursion(struct stack *stack)
{
    uint64_t now = port_clock();
    for (struct selprof_frame frame; (frame = *top_frame(stack)).node;) {
        keep_order();
        if (!(path_of(at(frame.node))->flags & PATH_SHARED))
            break;
        selprof_end_top_call(stack, now, frame.outermost ? SELPROF_PATH_APPROXIMATE : 0, false);
    }
}

static bool make_room_for_frame(struct stack *stack)
{
    const struct selprof_stack *recorded = &stack->recorded;
    if (recorded->depth == recorded->frame_capacity && recorded->depth < MOST_FRAMES &&
        (recorded->depth < MOST_FRAMES / 128 ? has_room_for_times() : has_room_for_paths())) {
        port_lock();
        selprof_grow_frames(stack);
        port_unlock();
    }
    if (recorded->depth == recorded->frame_capacity)
        retire_recursion(stack);
    return recorded->depth < recorded->frame_capacity;
}

/* A merged path does not know what lies outside it, but the frames do. */
static bool is_outermost(const struct stack *stack, const struct selprof_path *path)
{
    if (!(path->flags & SELPROF_PATH_MERGED))
        return !(path->flags & SELPROF_PATH_RECURSIVE);
    const struct selprof_frame *frames = at(stack->recorded.frames);
    for (uint32_t depth = stack->recorded.depth; depth--;) {
        const struct selprof_node *node = at(frames[depth].node);
        if (offset_of(node) &&
            ((const struct selprof_path *)at(node->path))->durations == path->durations)
            return false;
    }
    return true;
}

static bool holds(const struct selprof_node *node)
{
    return stack_of(node) == running_stack || selprof_resume_stack(stack_of(node));
}

void selprof_begin_call(struct selprof_node *node)
{
    struct selprof_path *path = !is_sink(node) && holds(node) ? selprof_path_of(node) : NULL;
    if (!path)
        return;
    struct stack *stack = running_stack;
    if (!(node->returns & SELPROF_CLOCKED)) {
        path->nested = 0;
    } else if (!(path->flags & PATH_SHARED)) {
        selprof_end_call_of(stack, node, port_clock(), SELPROF_PATH_APPROXIMATE);
    } else if (((struct selprof_durations *)at(path->durations))->skip &&
               ++path->nested > MOST_NESTED) {
        retire_recursion(stack);
        if (!(node->returns & SELPROF_CLOCKED)) {
            selprof_let_calls_pass(stack, node, path);
            return;
        }
    }
    if (make_room_for_frame(stack))
        push_frame(stack, node, is_outermost(stack, path), !(node->returns & SELPROF_CLOCKED),
                   port_clock);
}

void selprof_end_call(struct selprof_node *node, uint64_t now)
{
    if (!is_sink(node) && (node->returns & SELPROF_CLOCKED) && holds(node))
        selprof_end_call_of(running_stack, node, now, 0);
}
