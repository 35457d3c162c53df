#include "runtime/frames.h"

bool selprof_grow_frames(struct stack *stack)
{
    uint32_t capacity = stack->recorded.frames ? stack->recorded.frame_capacity * 2 : FIRST_FRAMES;
    struct selprof_frame *frames = port_allocate(stack, (capacity + 1) * sizeof *frames);
    if (!frames)
        return false;
    selprof_copy(frames + 1, at(stack->recorded.frames), stack->recorded.depth * sizeof *frames);
    __atomic_store_n(&stack->recorded.frames, offset_of(frames + 1), __ATOMIC_RELEASE);
    order_for_handlers();
    stack->recorded.frame_capacity = capacity;
    return true;
}

/* Two processors' clocks can differ by a few ticks. */
static inline uint64_t difference(uint64_t later, uint64_t earlier)
{
    return PORT_IS_EXCLUSIVE || later > earlier ? later - earlier : 0;
}

/* A signal handler may retire the frame at any point, so it is read once. */
void selprof_end_top_call(struct stack *stack, uint64_t now, uint32_t flags, bool is_whole)
{
    uint32_t depth = stack->recorded.depth;
    order_for_handlers();
    struct selprof_frame *place = (struct selprof_frame *)at(stack->recorded.frames) + depth - 1;
    const struct selprof_frame frame = *place;
    order_for_handlers();
    /* A handler may have jumped out of the probe that was making it. */
    if (!PORT_IS_EXCLUSIVE && !frame.node) {
        stack->recorded.depth = depth ? depth - 1 : 0;
        return;
    }
    node_record *node = at(frame.node);
    path_record *path = path_of(node);
    uint64_t ticks = difference(now, frame.start);
    struct call call = {now, ticks, difference(ticks, frame.callees)};
    path->flags |= flags;
    if (frame.first_of_node)
        clear_clocked(node);
    book_frame(stack, place, depth, path, call, frame.outermost);
    port_finish_call(stack, &frame, &call, is_whole);
}

__attribute__((noinline)) void selprof_unwind_to(struct stack *stack, node_record *node,
                                                 uint32_t depth, uint64_t when)
{
    if (current_node(stack) != node || stack->recorded.depth > depth)
        stack->recorded.flags |= SELPROF_STACK_JUMPED;
    /* A stack that is being taken over is cleared under the lock, where no record can be made. */
    bool is_own = is_running(stack);
    while (stack->recorded.depth > depth)
        selprof_end_top_call(stack, when, is_own ? 0 : SELPROF_PATH_APPROXIMATE, is_own);
    set_current(stack, node);
}

__attribute__((noinline)) uint32_t selprof_depth_of(const struct stack *stack,
                                                    const node_record *node)
{
    const struct selprof_frame *frames = at(stack->recorded.frames);
    uint32_t depth = stack->recorded.depth;
    while (depth && frames[depth - 1].node != offset_of(node))
        depth--;
    return depth;
}

void selprof_end_call_of(struct stack *stack, node_record *node, uint64_t now, uint32_t flags)
{
    uint32_t depth = selprof_depth_of(stack, node);
    if (!depth) {
        clear_clocked(node);
        return;
    }
    if (flags || stack->recorded.depth > depth)
        stack->recorded.flags |= SELPROF_STACK_JUMPED;
    for (uint32_t top; (top = stack->recorded.depth) >= depth;)
        selprof_end_top_call(stack, now, top > depth ? SELPROF_PATH_APPROXIMATE : flags, true);
}
