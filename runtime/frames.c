#include "runtime/frames.h"

#include "runtime/durations.h"
#include "runtime/pace.h"
#include "runtime/paths.h"

enum {
    FIRST_FRAMES = 8,
    MOST_FRAMES = 1 << 17,
    MOST_NESTED = 128 /* clocked calls of a hot recursive node within one such call */
};

bool selprof_grow_frames(struct stack *stack)
{
    struct selprof_stack *recorded = &stack->recorded;
    uint32_t capacity = recorded->frames ? recorded->frame_capacity * 2 : FIRST_FRAMES;
    struct selprof_frame *frames =
        selprof_allocate_in(&stack->room, (capacity + 1) * sizeof *frames);
    if (!frames)
        return false;
    selprof_copy(frames + 1, at(recorded->frames), recorded->depth * sizeof *frames);
    publish(&recorded->frames, frames + 1);
    keep_order();
    recorded->frame_capacity = capacity;
    return true;
}

/* End the top frame's call; `flags` go to its path. A signal handler may retire the frame at any
 * point, so it is read once. */
static void end_top_call(struct stack *stack, uint64_t now, uint32_t flags, bool is_whole)
{
    uint32_t depth = __atomic_load_n(&stack->recorded.depth, __ATOMIC_ACQUIRE);
    struct selprof_frame *place = (struct selprof_frame *)at(stack->recorded.frames) + depth - 1;
    const struct selprof_frame frame = *place;
    keep_order();
    if (!frame.node) { /* a handler jumped out of the probe that was making it */
        stack->recorded.depth = depth ? depth - 1 : 0;
        return;
    }
    struct selprof_node *node = at(frame.node);
    struct selprof_path *path = at(node->path);
    /* Two processors' clocks can differ by a few ticks. */
    uint64_t ticks = now > frame.start ? now - frame.start : 0;
    struct call call = {now, ticks, ticks > frame.callees ? ticks - frame.callees : 0};
    path->flags |= flags;
    if (frame.first_of_node)
        port_clear_bits(&node->returns, SELPROF_CLOCKED);
    /* A reader takes the calls from before a fork to be unreturned, however they ended. */
    if (frame.inherited && !(path->flags & PATH_SHARED))
        node->returns = 0;
    book_frame(stack, place, depth, path, call, frame.outermost);
    if (is_whole && !frame.inherited)
        selprof_record_call(node, call);
    else if (frame.first_of_node && path->unclocked_before && stack == running_stack)
        selprof_add_to_histogram(node, ticks); /* too short, but it stands for the long calls */
}

void selprof_unwind_to(struct stack *stack, struct selprof_node *node, uint32_t depth,
                       uint64_t when)
{
    if (current_node(stack) != node || stack->recorded.depth > depth)
        stack->recorded.flags |= SELPROF_STACK_JUMPED;
    /* A stack that is being taken over is cleared under the lock, where no record can be made. */
    bool is_own = stack == running_stack;
    while (stack->recorded.depth > depth)
        end_top_call(stack, when, is_own ? 0 : SELPROF_PATH_APPROXIMATE, is_own);
    stack->recorded.current = address_of(node);
}

/* End the node's topmost frame. Frames above it were left by a jump that nobody saw. */
static void end_call_of(struct stack *stack, struct selprof_node *node, uint64_t now,
                        uint32_t flags)
{
    const struct selprof_frame *frames = at(stack->recorded.frames);
    uint32_t depth = stack->recorded.depth;
    while (depth && frames[depth - 1].node != offset_of(node))
        depth--;
    if (!depth) {
        port_clear_bits(&node->returns, SELPROF_CLOCKED);
        return;
    }
    if (flags || stack->recorded.depth > depth)
        stack->recorded.flags |= SELPROF_STACK_JUMPED;
    for (uint32_t top; (top = stack->recorded.depth) >= depth;)
        end_top_call(stack, now, top > depth ? SELPROF_PATH_APPROXIMATE : flags, true);
}

/* Stop clocking the recursion on top of the stack. Its total is its anchor's and loses nothing;
 * the sampler, if there is one, shares out the self time from here on. */
static void retire_recursion(struct stack *stack)
{
    uint64_t now = port_clock();
    for (struct selprof_frame frame; (frame = *top_frame(stack)).node;) {
        keep_order();
        struct selprof_path *path = at(((struct selprof_node *)at(frame.node))->path);
        if (!(path->flags & PATH_SHARED))
            break;
        path->paced = stack->paced && !(path->site_flags & SELPROF_SITE_TIMED);
        end_top_call(stack, now, frame.outermost ? SELPROF_PATH_APPROXIMATE : 0, false);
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
        end_call_of(stack, node, port_clock(), SELPROF_PATH_APPROXIMATE);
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
        end_call_of(running_stack, node, now, 0);
}
