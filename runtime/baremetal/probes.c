/* What the probes call; abi/firmware.h lists them. A token holds the links of the call's path and
 * of its caller. The path's is 0 for a call that found no space, and so is the whole token for
 * the calls within that. */
#include "runtime/baremetal/contexts.h"
#include "runtime/baremetal/paths.h"
#include "runtime/return_points.h"

enum { LINK_BITS = 16, COST_SAMPLES = 255 };

/* The calls that a write callback makes are not the program's. */
COLD bool is_sender(void)
{
    return state->sender == active_exception() + 1 && state->sending_task == state->task;
}

enum { WITHOUT_FRAME = SELPROF_PATH_RECURSIVE, WITH_FRAME = WITHOUT_FRAME | SELPROF_PATH_CLOCKED };

INLINE unsigned recursion_of(const path_record *path)
{
    return path->flags & WITH_FRAME;
}

INLINE bool has_space_for_frame(const struct context *context)
{
    return context->recorded.depth < context->recorded.frame_capacity;
}

/* Gives the token of a call that found no space. */
INLINE uint32_t begin_dropping(struct context *context)
{
    context->recorded.is_dropping = true;
    selprof_drop_call(SELPROF_FIRMWARE_FULL);
    return context->recorded.current;
}

static void begin_call(struct context *context, path_record *path)
{
    push_frame(context, path, !(path->flags & SELPROF_PATH_RECURSIVE), true, port_clock);
}

/* A recursion keeps only its innermost frame, so its depth costs no RAM. */
COLD void end_recursive_frame(struct context *context, const path_record *path)
{
    if (recursion_of(path) == WITH_FRAME)
        selprof_end_top_call(context, port_clock(), 0, false);
}

INLINE uint32_t enter(uint32_t key)
{
    struct context *context = own_context();
    if (UNLIKELY((!context && !(context = selprof_attach_context())) ||
                 context->recorded.is_dropping)) {
        selprof_drop_call(SELPROF_FIRMWARE_FULL);
        return 0;
    }
    uint32_t token = context->recorded.current;
    path_record *caller = at(token);
    selprof_link *branch = locate_path(&anchor_of(caller)->callees, caller, key);
    selprof_offset link = *branch;
    if (UNLIKELY(!link && !(link = selprof_make_path(branch, caller, key))))
        return begin_dropping(context);
    path_record *path = at(link);
    if (UNLIKELY(path->flags & SELPROF_PATH_RECURSIVE))
        end_recursive_frame(context, caller);
    if (UNLIKELY(!has_space_for_frame(context) && !selprof_grow_frames(context)))
        return begin_dropping(context);
    if (UNLIKELY(!++path->calls))
        path->calls_high++;
    context->recorded.current = link;
    begin_call(context, path);
    return link << LINK_BITS | token;
}

EXPORTED uint32_t SELPROF_SYMBOL(firmware_enter)(uint32_t key)
{
    uint32_t mask;
    if (!lock_buffer(&mask, true))
        return 0;
    uint32_t token = UNLIKELY(state->sender && is_sender()) ? 0 : enter(key);
    unlock_buffer(mask);
    return token;
}

INLINE void count(uint64_t *counter, uint64_t calls)
{
    uint32_t mask;
    if (!lock_buffer(&mask, true))
        return;
    if (!UNLIKELY(state->sender && is_sender()))
        *counter += calls;
    unlock_buffer(mask);
}

EXPORTED void SELPROF_SYMBOL(firmware_count)(uint64_t *counter)
{
    count(counter, 1);
}

EXPORTED void SELPROF_SYMBOL(firmware_add)(uint64_t *counter, uint64_t calls)
{
    count(counter, calls);
}

INLINE void note_duration(path_record *path, uint32_t packed)
{
    if (UNLIKELY(packed < path->shortest))
        path->shortest = packed;
    if (UNLIKELY(packed > path->longest))
        path->longest = packed;
}

void port_finish_call(struct context *context, const struct selprof_frame *frame,
                      const struct call *call, bool is_complete)
{
    (void)context;
    if (is_complete && !is_inherited(frame))
        note_duration(at(frame->node), selprof_pack_ticks(call->ticks));
}

/* A recursive caller gets a frame again, for the rest of its self time. */
COLD void go_back_to(struct context *context, path_record *path)
{
    set_current(context, path);
    context->recorded.is_dropping = false;
    if (path->flags & SELPROF_PATH_HANDLER) {
        selprof_leave_handler(context);
    } else if (recursion_of(path) == WITHOUT_FRAME && has_space_for_frame(context)) {
        begin_call(context, path);
        top_frame(context)->label = SELPROF_LABEL_INHERITED;
    }
}

/* The token may be of a lost call, of another task, or from before the start-up code cleared the
 * buffer. */
COLD void leave_slowly(uint32_t token)
{
    selprof_offset link = token >> LINK_BITS;
    struct context *context = selprof_context_with(link ? link : token);
    if (!context)
        return;
    if (link) {
        path_record *path = at(link);
        path->returns++;
        /* A call that left by a jump still has the recursion's frame. */
        if (current_node(context) != path)
            end_recursive_frame(context, current_node(context));
        selprof_end_call_of(context, path, state->header.now, 0);
    }
    go_back_to(context, at((selprof_link)token));
}

/* The fast path of an exit. It changes nothing unless it succeeds. */
INLINE bool leave(uint32_t token, uint64_t now)
{
    struct context *context = at(state->header.running);
    if (UNLIKELY(!state->header.running))
        return false;
    struct selprof_frame *frame = top_frame(context);
    uint64_t span = now - frame->start;
    if (UNLIKELY(frame->node != token >> LINK_BITS || !frame->outermost || span >= SELPROF_COARSE))
        return false;
    path_record *path = at(token >> LINK_BITS);
    uint32_t ticks = span;
    path->returns++;
    clear_clocked(path);
    note_duration(path, ticks);
    account_frame(context, frame, context->recorded.depth, path,
                  (struct call){now, ticks, ticks - (uint32_t)frame->callees}, true);
    path_record *caller = at((selprof_link)token);
    context->recorded.current = (selprof_link)token;
    context->recorded.is_dropping = false;
    if (UNLIKELY(caller->flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_HANDLER)))
        go_back_to(context, caller);
    return true;
}

COLD void sample_cost(void)
{
    uint32_t since = state->header.now;
    if (since) {
        state->header.cost += (uint32_t)port_clock() - since;
        state->header.cost_samples++;
    }
}

EXPORTED void SELPROF_SYMBOL(firmware_leave)(uint32_t token)
{
    uint32_t mask;
    if (UNLIKELY(!token) || !lock_buffer(&mask, false))
        return;
    if (UNLIKELY(!leave(token, read_clock())))
        leave_slowly(token);
    else if (UNLIKELY(state->header.cost_samples < COST_SAMPLES))
        sample_cost();
    unlock_buffer(mask);
}

/* A checkpoint is like the token of a call made there. Its link is 0 while there is no context. */
EXPORTED uint32_t SELPROF_SYMBOL(firmware_checkpoint)(void)
{
    const struct context *context = is_open() ? own_context() : NULL;
    return !context                        ? 1U << LINK_BITS
           : context->recorded.is_dropping ? 0
                                           : context->recorded.current;
}

EXPORTED void SELPROF_SYMBOL(firmware_rewind)(uint32_t checkpoint)
{
    uint32_t mask = checkpoint ? selprof_lock_buffer(false) : LOCK_FAILED;
    if (mask == LOCK_FAILED)
        return;
    struct context *context = own_context();
    if (context) {
        path_record *path =
            (selprof_link)checkpoint ? at((selprof_link)checkpoint) : &context->recorded.root;
        selprof_unwind_to(context, path, selprof_depth_of(context, anchor_of(path)), port_clock());
        go_back_to(context, path);
    }
    unlock_buffer(mask);
}

EXPORTED bool SELPROF_SYMBOL(firmware_may_jump)(uint32_t token, const void *own_return,
                                                const void *kept_return)
{
    static uintptr_t return_points[RETURN_POINT_PROBES];
    const path_record *path = at(token >> LINK_BITS);
    bool is_reentry = !(token >> LINK_BITS) || path->flags & SELPROF_PATH_RECURSIVE;
    return decide_tail_call(return_points, RETURN_POINT_PROBES, is_reentry, own_return,
                            kept_return);
}

/* The call stays current and keeps its frame, until the next recursive call takes that over. Only
 * this context counts in the path, so no lock is needed. */
EXPORTED void SELPROF_SYMBOL(firmware_jump)(uint32_t token)
{
    if (token >> LINK_BITS && is_open())
        ((path_record *)at(token >> LINK_BITS))->returns++;
}
