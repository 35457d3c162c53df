/* The slow path of entries and exits, and the probes of jumps. abi/firmware.h lists them. */
#include "runtime/baremetal/probes.h"

#include "runtime/baremetal/contexts.h"
#include "runtime/baremetal/lock.h"
#include "runtime/baremetal/paths.h"
#include "runtime/return_points.h"

INLINE uint32_t *dropped_of(context_record *context)
{
    return context ? &context->dropped : &state->dropped;
}

/* The open functions without a path each set two bits of `dropped`. That tells most paths apart,
 * and does not grow in a recursion. Gives the call's token. */
INLINE uint32_t drop(context_record *context, uint32_t key)
{
    selprof_drop_call(SELPROF_FIRMWARE_FULL);
    uint32_t *dropped = dropped_of(context);
    uint32_t former = *dropped;
    uint32_t owner = context ? context->current : state->task_id + active_exception();
    selprof_note_shortage((key ^ former) + owner);
    *dropped = former | 2U << (key >> 28) | 0x10000U << (key >> 24 & 15);
    return former | TOKEN_DROPPED;
}

SHARED uint32_t selprof_enter_slowly(uint32_t key, uint32_t flags)
{
    uint32_t mask = selprof_lock(true);
    if (mask == LOCK_FAILED)
        return 0;
    context_record *context = NULL;
    path_record *path = NULL;
    bool is_wanted = !is_sender();
    if (is_wanted && (context = selprof_attach_context()) && !context->dropped)
        path = selprof_find_path(context, key);
    if (!path) {
        uint32_t token = is_wanted ? drop(context, key) : 0;
        selprof_finish(mask);
        return token;
    }
    uint32_t token = offset_of(path) << LINK_BITS | context->current;
    if (!++path->calls)
        path->waiting += UINT64_C(1) << SELPROF_TICK_BITS;
    path->flags = (path->flags & ~SELPROF_PATH_TRACED) | flags;
    selprof_count_ends();
    selprof_end_work();
    if (flags)
        selprof_add_event(offset_of(path), SELPROF_EVENT_ENTER);
    if (path->flags & SELPROF_PATH_RECURSIVE) {
        context->current = offset_of(path);
        context->probes++;
        path->unreturned++;
        path->flags |= SELPROF_PATH_CLOCKED;
        path->start = state->now;
    } else {
        push_frame(context, token, state->reading);
        if (path->flags)
            selprof_settle_frames();
    }
    selprof_unlock(mask);
    return token;
}

EXPORTED uint32_t SELPROF_SYMBOL(firmware_enter_traced)(uint32_t key)
{
    return selprof_enter_slowly(key, SELPROF_PATH_TRACED);
}

/* A handler ends with its outermost selected call, unless it has announced itself. */
COLD void finish_exit(uint32_t mask)
{
    selprof_end_work();
    const context_record *context = own_context();
    if (context && context->exception && top_frame(context) == at(context->floor) &&
        !context->dropped && !(context->flags & SELPROF_CONTEXT_ANNOUNCED)) {
        selprof_leave_handler();
        selprof_count_ends();
    }
    selprof_unlock(mask);
}

/* The token may be of another task, or from before the start-up code cleared the buffer. */
SHARED void selprof_leave_slowly(uint32_t token)
{
    uint32_t mask = selprof_lock(false);
    if (mask == LOCK_FAILED)
        return;
    context_record *context;
    if (token & TOKEN_DROPPED) {
        *dropped_of(own_context()) = token - TOKEN_DROPPED;
    } else if ((context = selprof_context_with(token >> LINK_BITS))) {
        path_record *path = at(token >> LINK_BITS);
        selprof_unwind_to(context, path, SELPROF_PATH_APPROXIMATE);
        selprof_end_call(context, path);
        context->current = token;
    }
    finish_exit(mask);
}

/* A checkpoint is like the token of a call made there. Its link is 0 while there is no context. */
EXPORTED uint32_t SELPROF_SYMBOL(firmware_checkpoint)(void)
{
    const context_record *context = is_privileged() && is_open() ? own_context() : NULL;
    return !context           ? 1U << LINK_BITS
           : context->dropped ? context->dropped | TOKEN_DROPPED
                              : context->current;
}

EXPORTED void SELPROF_SYMBOL(firmware_rewind)(uint32_t checkpoint)
{
    uint32_t mask = checkpoint ? selprof_lock(false) : LOCK_FAILED;
    if (mask == LOCK_FAILED)
        return;
    context_record *context = own_context();
    if (context && checkpoint & TOKEN_DROPPED) {
        context->dropped = checkpoint - TOKEN_DROPPED;
    } else if (context) {
        path_record *path =
            (selprof_link)checkpoint ? at((selprof_link)checkpoint) : &context->root;
        if (context->current != offset_of(path))
            context->flags |= SELPROF_CONTEXT_JUMPED;
        selprof_unwind_to(context, path, 0);
    }
    finish_exit(mask);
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
    uint32_t mask = token && !(token & TOKEN_DROPPED) ? selprof_lock(false) : LOCK_FAILED;
    if (mask == LOCK_FAILED)
        return;
    if (own_context())
        selprof_end_call(running_context, at(token >> LINK_BITS));
    selprof_finish(mask);
}
