/* Clocked calls. Each has a frame on its context's array from entry to exit.
 *
 * While a node has a frame, all its newer calls are clocked too. So an exit that finds the
 * node marked as clocked belongs to the node's topmost frame. */
#ifndef SELPROF_RUNTIME_FRAMES_H
#define SELPROF_RUNTIME_FRAMES_H

#include "runtime/memory.h"
#include "runtime/port.h"

#pragma GCC visibility push(hidden)

/* An unused frame lies below the array, so this is safe with no call open. */
static inline struct selprof_frame *top_frame(const struct context *context)
{
    return (struct selprof_frame *)at(context->recorded.frames) + context->recorded.depth - 1;
}

/* A frame's tag is its `node` and the flags behind that, as one word. */
static inline uint64_t *tag_of(struct selprof_frame *frame)
{
    return (uint64_t *)&frame->node;
}

static inline bool is_inherited(const struct selprof_frame *frame)
{
    return frame->label == SELPROF_LABEL_INHERITED;
}

enum { TAG_LABEL_SHIFT = 48 };

static inline uint64_t frame_tag(uint64_t node, bool outermost, bool first_of_node)
{
    return node + ((uint64_t)outermost << 32) + ((uint64_t)first_of_node << 40);
}

/* The clock is read last, to keep the probe out of the call's time. Gives its reading. */
static inline __attribute__((always_inline)) uint64_t push_frame(struct context *context,
                                                                 node_record *node, bool outermost,
                                                                 bool first,
                                                                 uint64_t (*clock)(void))
{
    uintptr_t base = base_of(context);
    set_clocked(node);
    uint32_t depth = context->recorded.depth++;
    signal_fence();
    selprof_offset frames;
    uint64_t start;
    do { /* again if a handler has moved the frames */
        frames = context->recorded.frames;
        struct selprof_frame *frame = (struct selprof_frame *)at_from(base, frames) + depth;
        frame->start = start = clock();
        signal_fence();
        frame->callees = 0;
        *tag_of(frame) = frame_tag(offset_from(base, node), outermost, first);
        signal_fence();
    } while (__builtin_expect(frames != context->recorded.frames, 0));
    return start;
}

/* Pop the frame and add its time to its path, in that order, so that no reader sees the time twice.
 * `depth` is the one at which it was found: a signal handler may have popped it since, and the
 * depth must not fall twice. */
static inline void account_frame(struct context *context, struct selprof_frame *frame,
                                 uint32_t depth, path_record *path, struct call call,
                                 bool outermost)
{
    frame->node = 0;
    signal_fence();
    context->recorded.depth = depth - 1;
    signal_fence();
    port_add(&frame[-1].callees, call.ticks);
    port_add(&path->self, call.self);
    if (outermost)
        port_add(&path->total, call.ticks);
    context->recorded.latest = call.end;
}

/* With the lock held. */
bool selprof_grow_frames(struct context *context);

/* Make the node current again, and end the clocked calls above `depth` at the time given. */
void selprof_unwind_to(struct context *context, node_record *node, uint32_t depth, uint64_t when);

/* End the top frame's call; `flags` go to its path. */
void selprof_end_top_call(struct context *context, uint64_t now, uint32_t flags, bool is_complete);

/* The depth of the node's topmost frame; 0 if it has none. */
uint32_t selprof_depth_of(const struct context *context, const node_record *node);

/* End that frame likewise. Frames above it were left by a jump that nobody saw. */
void selprof_end_call_of(struct context *context, node_record *node, uint64_t now, uint32_t flags);

#pragma GCC visibility pop

#endif
