#include "runtime/hosted/open_calls.h"

#include "runtime/frames.h"
#include "runtime/hosted/calls.h"
#include "runtime/hosted/meters.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/waits.h"

enum { FIRST_CAPACITY = 4096 / sizeof(struct open_call) - 1 };

uint32_t selprof_switch_count;

/* The old stack stays, as an interrupted probe may be about to write there. */
bool selprof_grow_open_calls(struct context *context)
{
    struct open_calls *open = &context->standby;
    port_lock();
    size_t capacity = open->capacity ? 4 * (size_t)open->capacity + 3 : FIRST_CAPACITY;
    struct open_call *calls = capacity < UINT32_MAX / sizeof *calls
                                  ? port_private_memory((capacity + 1) * sizeof *calls)
                                  : NULL;
    if (calls) {
        selprof_copy(calls + 1, open->calls, open->depth * sizeof *calls);
        open->calls = calls + 1;
        open->capacity = capacity;
    }
    port_unlock();
    return calls;
}

static const struct selprof_site *first_site_of(const struct selprof_node *node)
{
    return sites_of(at(block_of(node)->nest));
}

static bool is_compiled_in(const struct selprof_node *node)
{
    return node->site != ROOT_SITE && !is_sink(node) &&
           !(first_site_of(node)->flags & SELPROF_SITE_STANDBY);
}

/* Whether a call with probes that are compiled in is open within this one. */
static bool has_compiled_callee(const struct context *context, const struct open_call *call)
{
    const struct selprof_node *node = current_node(context);
    if (!is_compiled_in(node) || !call->node || offset_of(node) == call->caller)
        return false;
    while (is_compiled_in(node))
        node = selprof_parent_node(node);
    return node->site != ROOT_SITE &&
           first_site_of(node)->function == first_site_of(at(call->node))->function;
}

static void stop_meter(const struct context *context, const struct open_call *call, unsigned step)
{
    if (top_frame(context)->node == call->node)
        step_meters(context->recorded.depth - 1, step);
}

/* It was still open at the switch, and when its last callee ended. */
static void end_orphan(struct context *context, struct open_call *call,
                       const struct open_call *outer)
{
    struct selprof_node *node = at(call->node);
    if (call->node) {
        uint64_t end = call->step->function->record.off_at;
        end = context->recorded.latest > end ? context->recorded.latest : end;
        stop_meter(context, call, METERS_DROP);
        port_add(&node->returns, 1);
        end = top_frame(context)->start > end ? top_frame(context)->start : end;
        if (top_frame(context)->node == call->node)
            selprof_end_gap_in_past(context, end);
        selprof_end_call(node, end, true);
    }
    /* An exit that is compiled in may have gone further out already. */
    const struct selprof_node *current = current_node(context);
    if (current == node || (!is_compiled_in(current) && current->site != ROOT_SITE &&
                            (!outer || offset_of(current) != outer->node)))
        set_current(context, at(call->caller));
    call->frame_depth = context->recorded.depth;
    call->flags |= CALL_HAS_ENDED;
}

/* The innermost call below `above` that has not been ended; or NULL. */
static struct open_call *call_below(const struct context *context, struct open_call *above)
{
    while (above-- != context->standby.calls) {
        if (!above->step || !(above->flags & CALL_HAS_ENDED))
            return above;
    }
    return NULL;
}

void selprof_end_orphans(struct context *context)
{
    struct open_calls *open = &context->standby;
    uint64_t signals = port_block_signals();
    uint32_t count = __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE);
    bool is_in_probe = false;
    for (struct open_call *call = open->calls;
         open->switches_seen != count && call < open->calls + open->depth; call++) {
        is_in_probe |= !call->step;
        if (call->step && is_off_since(call->step, open->switches_seen))
            call->flags |= CALL_IS_ORPHANED;
    }
    if (!is_in_probe)
        open->switches_seen = count;
    struct open_call *call = call_below(context, top_call(context) + 1);
    for (struct open_call *outer; call && call->step && call->flags & CALL_IS_ORPHANED &&
                                  !has_compiled_callee(context, call);
         call = outer)
        end_orphan(context, call, outer = call_below(context, call));
    while (open->depth && top_call(context)->step && top_call(context)->flags & CALL_HAS_ENDED) {
        if (top_call(context)->flags & CALL_HAS_CHECKPOINT) {
            top_call(context)->flags &= ~CALL_IS_ORPHANED;
            break;
        }
        pop_call(context);
    }
    port_restore_signals(signals);
}

void selprof_vacate_slowly(struct context *context, uint32_t place, struct selprof_node *current)
{
    uint64_t signals = port_block_signals();
    end_orphans(context);
    while (context->standby.depth > place)
        selprof_unwind_top_call(context);
    if (current)
        set_current(context, current);
    port_restore_signals(signals);
}

void selprof_unwind_top_call(struct context *context)
{
    const struct open_call *call = top_call(context);
    if (call->step && call->node && !(call->flags & CALL_HAS_ENDED)) {
        stop_meter(context, call, METERS_STOP);
        selprof_end_call(at(call->node), port_clock(), false);
        context->recorded.flags |= SELPROF_CONTEXT_JUMPED;
        set_current(context, at(call->caller));
    }
    pop_call(context);
}

bool selprof_expose_call(struct context *context, const struct standby_function *function,
                         uintptr_t stack_pointer)
{
    struct open_call *call = top_call(context) + 1;
    do
        call = call_below(context, call);
    while (call && call->step && call->step->function != function &&
           call->stack_pointer < stack_pointer);
    if (!call || !call->step || call->step->function != function || call->flags & CALL_IS_ORPHANED)
        return false;
    while (top_call(context) != call)
        selprof_unwind_top_call(context);
    return true;
}

static void unwind_calls_of(struct context *context, uint32_t physical_function)
{
    /* The next frame may be of the same function, but its innermost call lies no further out. */
    for (uint32_t level = UINT32_MAX; context->standby.depth;) {
        end_orphans(context);
        const struct open_call *call =
            context->standby.depth ? call_below(context, top_call(context) + 1) : NULL;
        if (!call || !call->step || call->step->point->physical_function != physical_function ||
            call->step->level >= level || has_compiled_callee(context, call))
            return;
        level = call->step->level;
        while (top_call(context) >= call)
            selprof_unwind_top_call(context);
    }
}

void selprof_unwind_calls_of(struct context *context, uint32_t physical_function)
{
    if (!context->standby.depth)
        return;
    uint64_t signals = port_block_signals();
    unwind_calls_of(context, physical_function);
    port_restore_signals(signals);
}

/* The low half is the current node. If that is odd, the high half is the depth of the open calls,
 * whose top one has the depth of the frames. Otherwise it is that depth itself. */
uint64_t selprof_pack_checkpoint(struct context *context)
{
    end_orphans(context);
    uint64_t node = offset_of(current_node(context));
    if (!context->standby.depth)
        return (uint64_t)context->recorded.depth << 32 | node;
    top_call(context)->flags |= CALL_HAS_CHECKPOINT;
    top_call(context)->frame_depth = context->recorded.depth;
    return (uint64_t)context->standby.depth << 32 | node | 1;
}

struct checkpoint selprof_unpack_checkpoint(uint64_t packed)
{
    struct checkpoint found = {node_of_checkpoint(packed), packed >> 32, 0};
    const struct context *context = context_of(found.node);
    if (!(packed & 1))
        return found;
    /* Its context has been cleared, as that of a fiber that was taken for dead. */
    if (packed >> 32 > context->standby.depth)
        return (struct checkpoint){current_node(context), context->recorded.depth,
                                   context->standby.depth};
    found.call_depth = packed >> 32;
    const struct open_call *call = &context->standby.calls[found.call_depth - 1];
    found.frame_depth = call->frame_depth;
    for (; call->step && call->flags & CALL_HAS_ENDED && call->node == offset_of(found.node);
         call--) {
        found.node = at(call->caller);
        found.frame_depth = call->frame_depth;
    }
    return found;
}
