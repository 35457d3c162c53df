/* The slow path of entries and exits, and the probes of jumps. abi/firmware.h lists them. */
#include "runtime/baremetal/probes.h"

#include "runtime/baremetal/contexts.h"
#include "runtime/baremetal/lock.h"
#include "runtime/baremetal/paths.h"
#include "runtime/baremetal/weak_calls.h"
#include "runtime/return_points.h"

INLINE uint32_t *dropped_of(context_record *context)
{
    return context ? &context->dropped : &state->dropped;
}

/* The open functions without a path each set two bits of `dropped`. That tells most paths apart,
 * and does not grow in a recursion. Gives the call's token. */
INLINE uint32_t drop(context_record *context, uint32_t key)
{
    uint32_t *dropped = dropped_of(context);
    uint32_t former = *dropped;
    uint32_t owner = context ? context->current : state->task_id + active_exception();
    selprof_note_shortage((key ^ former) + owner, 1);
    count_lost_call();
    *dropped = former | 2U << (key >> 28) | 0x10000U << (key >> 24 & 15);
    return former | TOKEN_DROPPED;
}

/* Its frame is settled from the start, so the exit takes the slow path too. Gives its token. */
INLINE uint32_t begin_call(context_record *context, path_record *path)
{
    uint32_t token = offset_of(path) << LINK_BITS | context->current;
    context->current = offset_of(path);
    if (!++path->calls)
        ((uint32_t *)&path->waiting)[1] += 1 << (SELPROF_TICK_BITS - 32);
    uint64_t *start = &path->start;
    if (path->flags & SELPROF_PATH_RECURSIVE) {
        path->unreturned++;
        path->flags |= SELPROF_PATH_CLOCKED;
    } else {
        frame_record *frame = ++context->top;
        frame->token = 0;
        frame->probes = context->probes;
        frame->excluded = context->excluded;
        start = &frame->start;
    }
    *start = context->latest;
    return token;
}

SHARED uint32_t selprof_enter_slowly(uint32_t key, uint32_t flags)
{
    if (!selprof_lock(true))
        return 0;
    uint32_t token = 0;
    context_record *context = selprof_attach_context();
    path_record *path = NULL;
    if (!context || context->dropped || !(path = selprof_find_path(context, key)))
        token = drop(context, key);
    selprof_end_work();
    if (path) {
        selprof_trace_entry(path, flags);
        token = begin_call(context, path);
    }
    selprof_unlock();
    return token;
}

EXPORTED uint32_t SELPROF_SYMBOL(firmware_enter_traced)(uint32_t key)
{
    return selprof_enter_slowly(key, SELPROF_PATH_TRACED);
}

/* The token may be of another task, or from before the start-up code cleared the buffer. */
SHARED void selprof_leave_slowly(uint32_t token)
{
    if (!selprof_lock(false))
        return;
    context_record *context;
    if (token & TOKEN_DROPPED) {
        *dropped_of(selprof_own_context()) = token - TOKEN_DROPPED;
    } else if ((context = selprof_context_with(token >> LINK_BITS))) {
        selprof_unwind_to(context, token >> LINK_BITS, SELPROF_PATH_APPROXIMATE);
        selprof_end_call(context, at(token >> LINK_BITS));
        context->current = token;
    }
    selprof_finish();
}

/* A checkpoint is like the token of a call made there. Its link is 0 while there is no context. */
EXPORTED uint32_t SELPROF_SYMBOL(firmware_checkpoint)(void)
{
    const context_record *context = is_privileged() && is_open() ? selprof_own_context() : NULL;
    return !context           ? 1U << LINK_BITS
           : context->dropped ? context->dropped | TOKEN_DROPPED
                              : context->current;
}

EXPORTED void SELPROF_SYMBOL(firmware_rewind)(uint32_t checkpoint)
{
    if (!checkpoint || !selprof_lock(false))
        return;
    context_record *context = selprof_own_context();
    if (context && checkpoint & TOKEN_DROPPED) {
        context->dropped = checkpoint - TOKEN_DROPPED;
    } else if (context) {
        selprof_link current = context->current;
        selprof_unwind_to(context, (selprof_link)checkpoint, 0);
        if (context->current != current)
            context->flags |= SELPROF_CONTEXT_JUMPED;
    }
    selprof_finish();
}

EXPORTED bool SELPROF_SYMBOL(firmware_may_jump)(uint32_t token, const void *own_return,
                                                const void *kept_return)
{
    static uintptr_t return_points[RETURN_POINT_PROBES];
    if (!token || !is_privileged())
        return true;
    const path_record *path = at(token >> LINK_BITS);
    bool is_reentry =
        token & TOKEN_DROPPED ? token != TOKEN_DROPPED : path->flags & SELPROF_PATH_RECURSIVE;
    return decide_tail_call(return_points, RETURN_POINT_PROBES, is_reentry, own_return,
                            kept_return);
}

/* The call stays current, until the exit of one that kept its frame. */
EXPORTED void SELPROF_SYMBOL(firmware_jump)(uint32_t token)
{
    if (!token || token & TOKEN_DROPPED || !selprof_lock(false))
        return;
    if (selprof_own_context())
        selprof_end_call(state->running, at(token >> LINK_BITS));
    selprof_finish();
}
