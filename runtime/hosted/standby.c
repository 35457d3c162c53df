/* What a patch point does while it is awake. abi/standby.h describes its steps. */
#include "runtime/hosted/standby.h"

#include "runtime/frames.h"
#include "runtime/hosted/called_probes.h"
#include "runtime/hosted/calls.h"
#include "runtime/hosted/meters.h"
#include "runtime/hosted/modules.h"
#include "runtime/hosted/open_calls.h"
#include "runtime/hosted/stacks.h"
#include "runtime/hosted/survey.h"
#include "runtime/hosted/switches.h"
#include "runtime/hosted/tail_calls.h"

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))

enum {
    MAX_BRIEF_DEPTH = 32,
    /* Patching costs about as much as this many calls that find their function off. */
    CALLS_PER_PATCHING = 4096
};

/* A look-up may have found that the call is on another context's stack. */
static void end_setup(const struct context *context, uint64_t begun)
{
    if (context == running_context && !is_idle(context))
        selprof_end_setup(current_node(context), begun);
}

APART void record_switches(struct standby *standby)
{
    port_lock();
    selprof_record_switches(standby->module);
    port_unlock();
}

APART void evaluate(struct standby *standby, struct standby_function *function)
{
    function->until_evaluation = CALLS_PER_SURVEY;
    uint64_t begun = begin_setup();
    if (selprof_profile && selprof_is_too_hot(function)) {
        port_lock();
        if (function->mode && function->record.flags & SELPROF_SWITCH_IS_SURVEYED)
            selprof_switch_off_as_too_hot(standby, function);
        port_unlock();
    }
    end_setup(running_context, begun);
}

/* Threads may count down together, and so skip a number. */
INLINE void survey_call(struct standby *standby, struct standby_function *function)
{
    uint32_t left = function->until_evaluation;
    if (UNLIKELY(left) && !(function->until_evaluation = left - 1))
        evaluate(standby, function);
}

APART void put_points_to_sleep(struct standby *standby)
{
    standby->idle_calls = 0;
    uint64_t begun = begin_setup();
    port_lock();
    selprof_patch_points(standby);
    port_unlock();
    end_setup(running_context, begun);
}

/* The context has room for the call. `switch_count` is from before the function was found on, and
 * before `open` was looked up. Fails if there has been a switch since. */
INLINE bool push_call(struct context *context, const struct selprof_open_nest *open,
                      const struct step *step, const struct standby_nest *nest,
                      uintptr_t stack_pointer, uint32_t switch_count, bool has_node)
{
    uint32_t place = read_depth(context);
    if (UNLIKELY(place == context->standby.capacity ||
                 !hold_new_place(context, place, switch_count)))
        return false;
    bool is_timed = has_node && nest->sites[0].flags & SELPROF_SITE_TIMED;
    struct open_call *calls;
    do { /* again if a handler has moved the stack */
        calls = context->standby.calls;
        calls[place].stack_pointer = stack_pointer;
        calls[place].node = has_node ? offset_from(base_of(context), open->block) : 0;
        calls[place].caller = offset_from(base_of(context), open->caller);
        calls[place].flags = is_timed ? CALL_IS_TIMED : 0;
        signal_fence();
    } while (UNLIKELY(calls != context->standby.calls));
    if (!place) /* end_orphans() passes an empty stack over */
        context->standby.switches_seen = switch_count;
    if (has_node)
        enter_node(open, &open->block->root, is_timed);
    set_step(context, place, step);
    return true;
}

/* This and leave() fail if the step is to be run again. */
static bool enter(struct standby *standby, const struct step *step, const struct standby_nest *nest,
                  uintptr_t stack_pointer, uint32_t switch_count)
{
    bool is_new = step->function->is_new;
    const struct context *before = running_context;
    uint64_t begun = is_new ? begin_setup() : 0;
    struct selprof_open_nest open;
    end_orphans(running_context);
    if (!find_cached_block(&open, &nest->nest))
        open_block(&open, selprof_look_up(&nest->nest, stack_pointer));
    struct context *context = running_context; /* that of this stack by now */
    end_orphans(context);
    if (context == &selprof_no_context ||
        (context->standby.depth == context->standby.capacity && !selprof_grow_open_calls(context)))
        return true;
    if (is_new && !is_sink(open.block)) {
        selprof_path_of(&open.block->root);
        end_setup(before, begun);
    }
    open.caller = current_node(context);
    if (!push_call(context, &open, step, nest, stack_pointer, switch_count, !is_sink(open.block)))
        return false;
    if (step->function->metrics)
        SELPROF_SYMBOL(open_meter)(step->function->metrics, NULL);
    survey_call(standby, step->function);
    return true;
}

INLINE bool is_call_of(const struct open_call *call, const struct standby_function *function)
{
    const struct step *step = __atomic_load_n(&call->step, __ATOMIC_RELAXED);
    return step && step->function == function &&
           !(call->flags & (CALL_HAS_ENDED | CALL_IS_ORPHANED));
}

/* The running context, if its top call is now one of the function; or NULL. */
static struct context *context_with_call(const struct standby_function *function,
                                         uintptr_t stack_pointer)
{
    if (UNLIKELY(selprof_slots_are_guarded))
        selprof_context_at(stack_pointer, NULL);
    struct context *context = running_context;
    end_orphans(context);
    if (!context->standby.depth)
        return NULL;
    if (is_call_of(top_call(context), function))
        return context;
    uint64_t signals = port_block_signals();
    bool is_found = selprof_expose_call(context, function, stack_pointer);
    port_restore_signals(signals);
    return is_found ? context : NULL;
}

/* Of a call whose place is held. Gives its caller. */
INLINE struct selprof_node *count_return(struct context *context, uint32_t place)
{
    struct open_call call = context->standby.calls[place];
    if (call.node) {
        if (UNLIKELY(selprof_has_meters) && top_frame(context)->node == call.node)
            selprof_step_meters(context->recorded.depth - 1, METERS_STOP);
        leave_node(at_from(base_of(context), call.node), call.flags & CALL_IS_TIMED);
    }
    return at_from(base_of(context), call.caller);
}

INLINE bool leave_top_call(struct context *context, uint32_t switch_count)
{
    uint32_t depth = read_depth(context);
    if (UNLIKELY(!depth || !hold_top_place(context, depth - 1, switch_count)))
        return false;
    struct selprof_node *caller = count_return(context, depth - 1);
    set_current(context, caller);
    vacate(context, depth - 1, caller);
    /* Its caller may have been switched off while it ran. */
    if (UNLIKELY(top_call(context)->flags & CALL_IS_ORPHANED))
        selprof_end_orphans(context);
    return true;
}

static bool leave(const struct step *step, uintptr_t stack_pointer, uint32_t switch_count)
{
    if (step->kind == SELPROF_STEP_EXIT) {
        struct context *context = context_with_call(step->function, stack_pointer);
        if (!context || !step->function->is_new)
            return !context || leave_top_call(context, switch_count);
        uint64_t latest = context->recorded.latest;
        bool has_left = leave_top_call(context, switch_count);
        /* From the call's end, by the clock of begin_setup(). */
        if (context->recorded.latest != latest)
            end_setup(context, context->recorded.latest - context->left_out);
        return has_left;
    }
    uint64_t signals = port_block_signals();
    struct context *context = context_with_call(step->function, stack_pointer);
    if (context) {
        selprof_unwind_top_call(context);
        end_orphans(context);
    }
    port_restore_signals(signals);
    return true;
}

/* Looks up the block of a brief call that another one makes. */
static void look_up_under(struct selprof_open_nest *open, const struct standby_nest *nest,
                          struct selprof_node *caller)
{
    struct context *context = running_context;
    bool has_room = context->standby.depth < context->standby.capacity;
    uint32_t place;
    do
        place = read_depth(context);
    while (has_room && !change_depth(context, place, place + 1));
    struct selprof_node *current = current_node(context);
    set_current(context, caller);
    look_up_block(open, &nest->nest);
    set_current(running_context, current);
    if (has_room)
        vacate(context, place, current);
}

static void count(struct standby *standby, const struct standby_function *function, uint64_t calls)
{
    port_add(selprof_counter_of(&standby->counted, function - standby->functions), calls);
}

/* Runs this step, and those after it that also stand for calls with no exit. Gives the last. */
APART const struct step *count_brief_calls(struct standby *standby, const struct step *step,
                                           uint64_t loop_calls)
{
    struct {
        uint32_t level;
        struct selprof_block *block;
    } callers[MAX_BRIEF_DEPTH];
    uint32_t depth = 0;
    for (;; step++) {
        struct standby_function *function = step->function;
        const struct standby_nest *nest = __atomic_load_n(&function->nest, __ATOMIC_ACQUIRE);
        uint64_t calls =
            step->kind == SELPROF_STEP_LOOP ? loop_calls : step->kind == SELPROF_STEP_BRIEF;
        while (depth && callers[depth - 1].level >= step->level)
            depth--;
        if (nest) {
            bool is_new = function->is_new;
            const struct context *before = running_context;
            uint64_t begun = is_new ? begin_setup() : 0;
            struct selprof_open_nest open;
            end_orphans(running_context);
            if (depth)
                look_up_under(&open, nest, &callers[depth - 1].block->root);
            else
                look_up_block(&open, &nest->nest);
            port_add((uint64_t *)(open.block + 1) + (step->kind == SELPROF_STEP_LOOP), calls);
            if (depth < MAX_BRIEF_DEPTH && !is_sink(open.block)) {
                callers[depth].level = step->level;
                callers[depth++].block = open.block;
            }
            if (is_new)
                end_setup(before, begun);
            survey_call(standby, function);
        } else if (function->mode == SELPROF_SWITCH_COUNT) {
            count(standby, function, calls);
        }
        if (step->is_last || step[1].kind < SELPROF_STEP_BRIEF)
            return step;
    }
}

/* A function that has been switched off ends its calls until contexts are told to. */
INLINE bool has_exits(const struct standby_function *function)
{
    return __atomic_load_n(&function->nest, __ATOMIC_ACQUIRE) ||
           function->off_count == __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE) + 1;
}

/* Holds the place of the innermost call that is open at a tail call, and gives that call's step in
 * the list. Sets `entry` to what hold_top_place() gave. */
static const struct step *hold_innermost(const struct step *step, uintptr_t stack_pointer,
                                         uint32_t *place, const struct step **entry)
{
    for (;;) {
        uint32_t switch_count = __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE);
        struct context *context =
            has_exits(step->function) ? context_with_call(step->function, stack_pointer) : NULL;
        if (!context && step++->is_last)
            return NULL;
        *place = context ? read_depth(context) - 1 : UINT32_MAX;
        if (*place != UINT32_MAX && (*entry = hold_top_place(context, *place, switch_count)))
            return step;
    }
}

/* Decides as abi/probe.h says, from those of the open calls that are switched on. */
APART bool keeps_frame(const struct step *first, const void *own_return, uintptr_t stack_pointer)
{
    uint32_t top;
    const struct step *entry;
    const struct step *step = hold_innermost(first, stack_pointer, &top, &entry);
    if (!step)
        return false;
    struct context *context = running_context;
    const struct selprof_node *deciding = NULL;
    uint32_t open = 0;
    do {
        const struct open_call *call = context->standby.calls + top - open;
        if (open && (!has_exits(step->function) || !is_call_of(call, step->function)))
            continue;
        const struct selprof_node *node = call->node ? at(call->node) : NULL;
        if (!open++ || (node && node->path && !(path_of(node)->flags & PATH_SHARED)))
            deciding = node;
    } while (!step++->is_last);
    const int32_t *kept_return = &first->point->kept_return;
    if (!own_return || !SELPROF_SYMBOL(may_jump)(deciding, own_return,
                                                 *kept_return ? target_of(kept_return) : NULL)) {
        set_step(context, top, entry);
        return true;
    }
    for (uint32_t place = top; open--; place--) {
        if (open)
            set_step(context, place - 1, NULL);
        count_return(context, place);
        vacate(context, place, NULL);
    }
    return false;
}

APART bool run_steps(struct standby *standby, const struct step *step, uint64_t argument,
                     uintptr_t stack_pointer)
{
    if (!standby->counted.record)
        record_switches(standby);
    if (standby->changed_count && ++standby->idle_calls > CALLS_PER_PATCHING)
        put_points_to_sleep(standby);
    for (;;) {
        uint32_t switch_count = __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE);
        const struct standby_nest *nest = __atomic_load_n(&step->function->nest, __ATOMIC_ACQUIRE);
        if (step->kind <= SELPROF_STEP_RESUME) {
            if (nest && step->kind == SELPROF_STEP_RESUME)
                nest = resumed_nest(standby, nest);
            if (nest && !enter(standby, step, nest, stack_pointer, switch_count))
                continue;
            if (!nest && step->function->mode == SELPROF_SWITCH_COUNT &&
                step->kind == SELPROF_STEP_ENTER)
                count(standby, step->function, 1);
        } else if (step->kind <= SELPROF_STEP_UNWIND) {
            if (has_exits(step->function) && !leave(step, stack_pointer, switch_count))
                continue;
        } else if (step->kind == SELPROF_STEP_TAIL) {
            return keeps_frame(step, at_address(argument), stack_pointer);
        } else {
            step = count_brief_calls(standby, step, argument);
        }
        if (step++->is_last)
            return false;
    }
}

/* The fast path, for a plain entry or exit in a context that has seen the latest switch. It changes
 * nothing unless it succeeds. */
INLINE bool run_step_quickly(struct standby *standby, const struct step *step,
                             uintptr_t stack_pointer)
{
    uint32_t switch_count = __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE);
    struct standby_function *function = step->function;
    const struct standby_nest *nest = __atomic_load_n(&function->nest, __ATOMIC_ACQUIRE);
    if (UNLIKELY(!nest)) {
        if (has_exits(function) || standby->changed_count || !standby->counted.record)
            return false;
        if (function->mode != SELPROF_SWITCH_COUNT)
            return step->kind != SELPROF_STEP_TAIL;
        if (step->kind == SELPROF_STEP_ENTER)
            count(standby, function, 1);
        return step->kind <= SELPROF_STEP_UNWIND;
    }
    struct context *context = running_context;
    if (UNLIKELY(context->standby.switches_seen != switch_count ||
                 context->standby.depth == context->standby.capacity || selprof_slots_are_guarded))
        return false;
    const struct open_call *top = top_call(context);
    if (UNLIKELY(top->flags & (CALL_HAS_ENDED | CALL_IS_ORPHANED) || function->is_new))
        return false;
    if (step->kind == SELPROF_STEP_EXIT && is_call_of(top, function))
        return leave_top_call(context, switch_count);
    struct selprof_open_nest open;
    if (UNLIKELY(step->kind != SELPROF_STEP_ENTER || function->metrics ||
                 !find_cached_block(&open, &nest->nest) ||
                 !push_call(context, &open, step, nest, stack_pointer, switch_count, true)))
        return false;
    survey_call(standby, function);
    return true;
}

bool selprof_run_point(struct selprof_standby_module *module, uintptr_t address, uint64_t argument,
                       uintptr_t stack_pointer)
{
    struct standby *standby = module->state;
    const struct step *step = steps_at(standby, address);
    while (run_step_quickly(standby, step, stack_pointer)) {
        if (step++->is_last)
            return false;
    }
    return run_steps(standby, step, argument, stack_pointer);
}
