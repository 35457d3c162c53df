#include "runtime/hosted/jumps.h"

#include "runtime/frames.h"
#include "runtime/hosted/meters.h"
#include "runtime/hosted/modules.h"
#include "runtime/hosted/open_calls.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/probes.h"
#include "runtime/hosted/stacks.h"
#include "runtime/hosted/throttle.h"
#include "runtime/hosted/waits.h"

/* From the Itanium C++ ABI. */
enum { CLEANUP_PHASE = 2, CONTINUE_UNWIND = 8 };

/* After an unseen switch, the running context is that of another stack. */
static struct context *context_of_this_stack(void)
{
    if (selprof_slots_are_guarded)
        selprof_context_at(STACK_POINTER(), NULL);
    return running_context;
}

PORT_PROBE uint64_t SELPROF_SYMBOL(checkpoint)(void)
{
    /* Fibers may switch by jumps, and then each checkpoint must name its context. */
    bool needs_context =
        selprof_slots_are_guarded || running_context != &selprof_no_context || thread_has_fibers();
    struct context *context = needs_context ? selprof_context_at(STACK_POINTER(), NULL) : NULL;
    if (!context)
        return 0;
    context->jump_target = true;
    return selprof_pack_checkpoint(context);
}

static void unwind_to(struct context *context, struct checkpoint target)
{
    if (current_node(context) != target.node || context->recorded.depth != target.frame_depth)
        selprof_unwind_to(context, target.node, target.frame_depth, port_clock());
    drop_calls_above(context, target.call_depth);
    end_orphans(context);
}

static void rewind_to_top(void)
{
    struct context *context = running_context;
    step_meters(0, METERS_STOP);
    if (context->recorded.flags & SELPROF_CONTEXT_FIBER)
        selprof_suspend_context(OWNER_SUSPENDED);
    else if (!is_idle(context))
        unwind_to(context, (struct checkpoint){&context->recorded.root, 0, 0});
    selprof_note_switch();
}

PORT_PROBE void SELPROF_SYMBOL(rewind)(uint64_t checkpoint)
{
    struct selprof_node *node = node_of_checkpoint(checkpoint);
    end_rest(running_context);
    if (!checkpoint) {
        rewind_to_top();
    } else if (node->site == ROOT_SITE || block_of(node)->key) { /* 0 if a fork dropped it */
        struct context *context = context_of(node);
        bool switches = context != running_context;
        struct checkpoint target = selprof_unpack_checkpoint(checkpoint);
        step_meters(switches ? 0 : target.frame_depth, METERS_STOP);
        if (!switches || selprof_switch_to(context))
            unwind_to(context, target);
        if (switches)
            step_meters(0, METERS_RESUME);
    }
}

static void note_fibers(void)
{
    if (selprof_profile && selprof_own_thread(0))
        running_thread->state.has_fibers = true;
}

uint64_t selprof_switch_away(bool will_return)
{
    struct context *context = context_of_this_stack();
    uint64_t checkpoint =
        !is_idle(context) || context->jump_target ? selprof_pack_checkpoint(context) : 0;
    note_fibers();
    step_meters(0, METERS_STOP);
    selprof_suspend_context(will_return ? OWNER_SUSPENDED : OWNER_ABANDONED);
    selprof_note_switch();
    return checkpoint;
}

void selprof_switched_back(uint64_t checkpoint)
{
    /* A thread that arrives with a context has come from a fiber's end. */
    if (running_context != &selprof_no_context && is_idle(running_context) &&
        node_of_checkpoint(checkpoint) != current_node(running_context))
        running_context->jump_target = false;
    step_meters(0, METERS_STOP);
    note_fibers();
    selprof_suspend_context(OWNER_ABANDONED);
    selprof_note_switch();
    if (checkpoint)
        SELPROF_SYMBOL(rewind)(checkpoint);
}

/* The unwinder has already passed the inner frames. So if this frame has an open call at all, it
 * is the current node's. A recursion has fewer nodes than frames, so its calls have all ended
 * before its outermost frames are passed, and those find another function's node. */
static void unwind_nest_of(struct context *context, uint64_t physical_function)
{
    struct selprof_node *node = current_node(context);
    if (is_idle(context) ||
        ((const struct selprof_nest *)at(block_of(node)->nest))->physical_function !=
            physical_function)
        return;
    for (bool in_block = true; in_block;) {
        if (top_frame(context)->node == offset_of(node))
            step_meters(context->recorded.depth - 1, METERS_STOP);
        SELPROF_SYMBOL(unwind)(node);
        in_block = node->site != 0;
        node = selprof_parent_node(node);
        context->recorded.current = address_of(node);
    }
}

int SELPROF_SYMBOL(personality)(int version, int actions, uint64_t exception_class, void *exception,
                                void *unwind_context, uint64_t physical_function)
{
    (void)version, (void)exception_class, (void)exception, (void)unwind_context;
    if (actions & CLEANUP_PHASE) {
        struct context *context = context_of_this_stack();
        selprof_unwind_calls_of(context, physical_function);
        unwind_nest_of(context, physical_function);
        if (selprof_has_compiled_probes) /* the frame may have standby calls around that nest */
            selprof_unwind_calls_of(context, physical_function);
    }
    return CONTINUE_UNWIND;
}
