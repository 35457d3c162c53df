#include "runtime/hosted/setup.h"

#include "runtime/frames.h"

enum {
    MOST_MOVED = 1024, /* moving more starts would take longer than the setup itself */
    USUAL_NS = 20000   /* a longer setup may have waited */
};

bool selprof_has_traces, selprof_has_meters;

void selprof_note_cost(const struct selprof_node *node, uint64_t since)
{
    if (node->path)
        path_of(node)->setup += port_clock() - since;
}

static __attribute__((noinline)) void move_held_value(const struct selprof_frame *frame,
                                                      uint32_t depth, uint64_t ticks)
{
    const struct selprof_node *node = at(frame->node);
    struct open_value *open = held_value(at(node->path), depth, frame->start);
    if (open)
        open->start += ticks;
}

/* Of the frames above the first `kept`. It stops at one that an interrupted probe is making. */
static void move_starts(const struct context *context, uint32_t kept, uint64_t ticks)
{
    struct selprof_frame *frame = top_frame(context);
    for (uint32_t depth = context->recorded.depth; depth > kept && frame->node; depth--, frame--) {
        if (frame->label == SELPROF_LABEL_OTHER)
            move_held_value(frame, depth, ticks);
        port_add(&frame->start, ticks);
    }
}

/* Samples have the setup in them, and must agree with the clocked times. */
static bool may_move_all(const struct context *context)
{
    return !selprof_has_traces && !selprof_has_meters && context->sampling == SAMPLING_OFF &&
           context->recorded.depth <= MOST_MOVED;
}

static bool may_move_top(const struct context *context)
{
    const struct selprof_frame *top = top_frame(context);
    return top->node == offset_of(current_node(context)) && !selprof_has_meters &&
           !(selprof_has_traces && top->callees);
}

/* For how many of the last ticks the thread has waited, if all waiting since its last check lay
 * there. The next check will not find that again: see waits.h. */
static uint64_t take_waiting(uint64_t ticks, uint64_t now)
{
    uint64_t usual = ticks_in(USUAL_NS);
    uint64_t cpu_ns = ticks > usual && running_thread ? port_thread_cpu_ns(running_thread) : 0;
    if (!cpu_ns)
        return 0;
    struct selprof_thread *thread = &running_thread->recorded;
    uint64_t ran_until = thread->checked_at + ticks_in(cpu_ns - thread->checked_cpu_ns);
    uint64_t waited = now > ran_until ? now - ran_until : 0;
    waited = waited < ticks - usual ? waited : ticks - usual;
    port_add(&thread->checked_at, waited);
    return waited;
}

void selprof_end_setup(const struct selprof_node *node, uint64_t begun)
{
    struct context *context = running_context;
    uint32_t depth = context->recorded.depth;
    /* What a signal handler has clocked meanwhile stays. */
    uint64_t since = begun + context->left_out;
    since = context->recorded.latest > since ? context->recorded.latest : since;
    uint64_t now = port_clock();
    if (now <= since || context == &selprof_no_context)
        return;
    uint64_t ticks = now - since;
    port_add(&context->left_out, ticks);
    if (depth && may_move_all(context)) {
        move_starts(context, 0, ticks);
        port_add(&context->recorded.latest, ticks);
        ticks -= take_waiting(ticks, now);
        if (node->path)
            path_of(node)->setup_left_out += ticks;
        return;
    }
    if (depth && may_move_top(context)) {
        move_starts(context, depth - 1, ticks);
        if (!top_frame(context)[-1].node)
            return;
        node = at(top_frame(context)[-1].node);
    }
    selprof_note_cost(node, since);
}
