/* What the probes call; abi/firmware.h lists them. A token holds the links of the call's path and
 * of its caller. The path's is 0 for a call that found no room, and so is the whole token for
 * the calls within that. */
#include "runtime/baremetal/paths.h"
#include "runtime/baremetal/stacks.h"

enum { LINK_BITS = 16, COST_SAMPLES = 255 };

/* The calls that a write callback makes are not the program's. */
RARELY_RUN bool is_sender(void)
{
    return state->sender == active_exception() + 1 && state->sending_task == state->task;
}

enum { WITHOUT_FRAME = SELPROF_PATH_RECURSIVE, WITH_FRAME = WITHOUT_FRAME | SELPROF_PATH_CLOCKED };

INLINE unsigned recursion_of(const path_record *path)
{
    return path->flags & WITH_FRAME;
}

INLINE bool has_room_for_frame(const struct stack *stack)
{
    return stack->recorded.depth < stack->recorded.frame_capacity;
}

/* Gives the token of a call that found no room. */
INLINE uint32_t begin_losing(struct stack *stack)
{
    stack->recorded.is_losing = true;
    selprof_lose_call(SELPROF_FIRMWARE_FULL);
    return stack->recorded.current;
}

static void begin_call(struct stack *stack, path_record *path)
{
    push_frame(stack, path, !(path->flags & SELPROF_PATH_RECURSIVE), true, port_clock);
}

INLINE uint32_t enter(uint32_t key)
{
    struct stack *stack = own_stack();
    if (UNUSUAL((!stack && !(stack = selprof_attach_stack())) || stack->recorded.is_losing)) {
        selprof_lose_call(SELPROF_FIRMWARE_FULL);
        return 0;
    }
    uint32_t token = stack->recorded.current;
    path_record *caller = at(token);
    selprof_link *place = locate_path(&anchor_of(caller)->callees, caller, key);
    selprof_offset link = *place;
    if (UNUSUAL(!link && !(link = selprof_make_path(place, caller, key))))
        return begin_losing(stack);
    path_record *path = at(link);
    /* A recursion keeps only its innermost frame, so its depth costs no RAM. */
    if (UNUSUAL(path->flags & SELPROF_PATH_RECURSIVE && recursion_of(caller) == WITH_FRAME))
        selprof_end_top_call(stack, port_clock(), 0, false);
    if (UNUSUAL(!has_room_for_frame(stack) && !selprof_grow_frames(stack)))
        return begin_losing(stack);
    if (UNUSUAL(!++path->calls))
        path->calls_high++;
    stack->recorded.current = link;
    begin_call(stack, path);
    return link << LINK_BITS | token;
}

EXPORTED uint32_t SELPROF_SYMBOL(firmware_enter)(uint32_t key)
{
    uint32_t mask;
    if (!take_buffer(&mask, true))
        return 0;
    uint32_t token = UNUSUAL(state->sender && is_sender()) ? 0 : enter(key);
    release_buffer(mask);
    return token;
}

EXPORTED void SELPROF_SYMBOL(firmware_count)(uint64_t *counter)
{
    uint32_t mask;
    if (!take_buffer(&mask, true))
        return;
    if (!UNUSUAL(state->sender && is_sender()))
        ++*counter;
    release_buffer(mask);
}

INLINE void note_duration(path_record *path, uint32_t packed)
{
    if (UNUSUAL(packed < path->shortest))
        path->shortest = packed;
    if (UNUSUAL(packed > path->longest))
        path->longest = packed;
}

void port_finish_call(struct stack *stack, const struct selprof_frame *frame,
                      const struct call *call, bool is_whole)
{
    (void)stack;
    if (is_whole && !frame->inherited)
        note_duration(at(frame->node), selprof_pack_ticks(call->ticks));
}

/* A recursive caller gets a frame again, for the rest of its self time. */
RARELY_RUN void go_back_to(struct stack *stack, path_record *path)
{
    set_current(stack, path);
    stack->recorded.is_losing = false;
    if (path->flags & SELPROF_PATH_HANDLER) {
        selprof_leave_handler(stack);
    } else if (recursion_of(path) == WITHOUT_FRAME && has_room_for_frame(stack)) {
        begin_call(stack, path);
        top_frame(stack)->inherited = true;
    }
}

/* The token may be of a lost call, of another task, or from before the start-up code cleared the
 * buffer. */
RARELY_RUN void leave_slowly(uint32_t token)
{
    selprof_offset link = token >> LINK_BITS;
    struct stack *stack = selprof_stack_with(link ? link : token);
    if (!stack)
        return;
    if (link) {
        path_record *path = at(link);
        path->returns++;
        selprof_end_call_of(stack, path, state->header.now, 0);
    }
    go_back_to(stack, at((selprof_link)token));
}

/* The short way out. It changes nothing unless all is usual. */
INLINE bool leave(uint32_t token, uint64_t now)
{
    struct stack *stack = at(state->header.running);
    if (UNUSUAL(!state->header.running))
        return false;
    struct selprof_frame *frame = top_frame(stack);
    uint64_t span = now - frame->start;
    if (UNUSUAL(frame->node != token >> LINK_BITS || !frame->outermost || span >= SELPROF_COARSE))
        return false;
    path_record *path = at(token >> LINK_BITS);
    uint32_t ticks = span;
    path->returns++;
    clear_clocked(path);
    note_duration(path, ticks);
    book_frame(stack, frame, stack->recorded.depth, path,
               (struct call){now, ticks, ticks - (uint32_t)frame->callees}, true);
    path_record *caller = at((selprof_link)token);
    stack->recorded.current = (selprof_link)token;
    stack->recorded.is_losing = false;
    if (UNUSUAL(caller->flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_HANDLER)))
        go_back_to(stack, caller);
    return true;
}

RARELY_RUN void sample_cost(void)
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
    if (UNUSUAL(!token) || !take_buffer(&mask, false))
        return;
    if (UNUSUAL(!leave(token, read_clock())))
        leave_slowly(token);
    else if (UNUSUAL(state->header.cost_samples < COST_SAMPLES))
        sample_cost();
    release_buffer(mask);
}

/* A mark is like the token of a call made there. Its link is 0 while there is no stack. */
EXPORTED uint32_t SELPROF_SYMBOL(firmware_checkpoint)(void)
{
    const struct stack *stack = is_open() ? own_stack() : NULL;
    return !stack ? 1U << LINK_BITS : stack->recorded.is_losing ? 0 : stack->recorded.current;
}

EXPORTED void SELPROF_SYMBOL(firmware_rewind)(uint32_t mark)
{
    uint32_t mask = mark ? selprof_take_buffer(false) : TAKEN;
    if (mask == TAKEN)
        return;
    struct stack *stack = own_stack();
    if (stack) {
        path_record *path = (selprof_link)mark ? at((selprof_link)mark) : &stack->recorded.root;
        selprof_unwind_to(stack, path, selprof_depth_of(stack, anchor_of(path)), port_clock());
        go_back_to(stack, path);
    }
    release_buffer(mask);
}
