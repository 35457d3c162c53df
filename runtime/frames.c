#include "runtime/frames.h"

bool selprof_grow_frames(struct context *context)
{
    uint32_t capacity =
        context->recorded.frames ? context->recorded.frame_capacity * 2 : FIRST_FRAMES;
    struct selprof_frame *frames = port_allocate(context, (capacity + 1) * sizeof *frames);
    if (!frames)
        return false;
    selprof_copy(frames + 1, at(context->recorded.frames),
                 context->recorded.depth * sizeof *frames);
    __atomic_store_n(&context->recorded.frames, offset_of(frames + 1), __ATOMIC_RELEASE);
    signal_fence();
    context->recorded.frame_capacity = capacity;
    return true;
}

/* Two processors' clocks can differ by a few ticks. */
static inline uint64_t difference(uint64_t later, uint64_t earlier)
{
    return later > earlier ? later - earlier : 0;
}

/* A signal handler may pop the frame at any point, so it is read once. */
void selprof_end_top_call(struct context *context, uint64_t now, uint32_t flags, bool is_complete)
{
    now = port_end_gap(context, now);
    uint32_t depth = context->recorded.depth;
    signal_fence();
    struct selprof_frame *top = (struct selprof_frame *)at(context->recorded.frames) + depth - 1;
    const struct selprof_frame frame = *top;
    signal_fence();
    /* A handler may have jumped out of the probe that was making it. */
    if (!frame.node) {
        context->recorded.depth = depth ? depth - 1 : 0;
        return;
    }
    node_record *node = at(frame.node);
    path_record *path = path_of(node);
    uint64_t ticks = difference(now, frame.start);
    struct call call = {now, ticks, difference(ticks, frame.callees)};
    path->flags |= flags;
    if (frame.first_of_node)
        clear_clocked(node);
    account_frame(context, top, depth, path, call, frame.outermost);
    port_finish_call(context, &frame, &call, is_complete);
}

__attribute__((noinline)) void selprof_unwind_to(struct context *context, node_record *node,
                                                 uint32_t depth, uint64_t when)
{
    if (current_node(context) != node || context->recorded.depth > depth)
        context->recorded.flags |= SELPROF_CONTEXT_JUMPED;
    /* A context that is being reused is cleared under the lock, where no record can be made. */
    bool is_own = is_running(context);
    while (context->recorded.depth > depth)
        selprof_end_top_call(context, when, is_own ? 0 : SELPROF_PATH_APPROXIMATE, is_own);
    set_current(context, node);
}

__attribute__((noinline)) uint32_t selprof_depth_of(const struct context *context,
                                                    const node_record *node)
{
    /* For the sampler, the depth is read first: an old depth fits a newer array. */
    uint32_t depth = context->recorded.depth;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    const struct selprof_frame *frames = at(context->recorded.frames);
    while (depth && frames[depth - 1].node != offset_of(node))
        depth--;
    return depth;
}

void selprof_end_call_of(struct context *context, node_record *node, uint64_t now, uint32_t flags)
{
    uint32_t depth = selprof_depth_of(context, node);
    if (!depth) {
        clear_clocked(node);
        return;
    }
    if (flags || context->recorded.depth > depth)
        context->recorded.flags |= SELPROF_CONTEXT_JUMPED;
    for (uint32_t top; (top = context->recorded.depth) >= depth;)
        selprof_end_top_call(context, now, top > depth ? SELPROF_PATH_APPROXIMATE : flags, true);
}
