/* What a patch point does while it is awake. abi/standby.h describes its steps. */
#include "runtime/hosted/standby.h"

#include "runtime/frames.h"
#include "runtime/hosted/called_probes.h"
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

APART void record_switches(struct standby *standby)
{
    port_lock();
    selprof_record_switches(standby->module);
    port_unlock();
}

APART void evaluate(struct standby *standby, struct standby_function *function)
{
    function->until_evaluation = CALLS_PER_SURVEY;
    if (!selprof_profile || !selprof_is_too_hot(function))
        return;
    port_lock();
    if (function->mode && function->record.flags & SELPROF_SWITCH_IS_SURVEYED)
        selprof_switch_off_as_too_hot(standby, function);
    port_unlock();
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
    port_lock();
    selprof_patch_points(standby);
    port_unlock();
}

/* The context has room for it. `switch_count` is from before the function was found on, so that a
 * switch since then is not missed. */
INLINE void push_call(struct context *context, struct open_call call, uint32_t switch_count)
{
    uint32_t depth = context->standby.depth;
    context->standby.switches_seen = switch_count;
    context->standby.depth = depth + 1;
    signal_fence();
    struct open_call *calls;
    do { /* again if a handler has moved the stack */
        calls = context->standby.calls;
        calls[depth].stack_pointer = call.stack_pointer;
        calls[depth].node = call.node;
        calls[depth].caller = call.caller;
        calls[depth].flags = call.flags;
        signal_fence();
        calls[depth].step = call.step;
        signal_fence();
    } while (UNLIKELY(calls != context->standby.calls));
}

INLINE void enter_block(const struct selprof_open_nest *open, const struct step *step,
                        const struct standby_nest *nest, uintptr_t stack_pointer,
                        uint32_t switch_count)
{
    struct context *context = open->context;
    bool is_timed = nest->sites[0].flags & SELPROF_SITE_TIMED;
    push_call(context,
              (struct open_call){step, stack_pointer, offset_from(base_of(context), open->block),
                                 offset_from(base_of(context), open->caller),
                                 is_timed ? CALL_IS_TIMED : 0, 0},
              switch_count);
    enter_node(open, &open->block->root, is_timed);
}

static void enter(struct standby *standby, const struct step *step, const struct standby_nest *nest,
                  uintptr_t stack_pointer, uint32_t switch_count)
{
    struct selprof_open_nest open;
    end_orphans(running_context);
    look_up_block(&open, &nest->nest);
    struct context *context = running_context; /* that of this stack by now */
    end_orphans(context);
    if (context == &selprof_no_context ||
        (context->standby.depth == context->standby.capacity && !selprof_grow_open_calls(context)))
        return;
    open.caller = current_node(context);
    if (is_sink(open.block))
        push_call(context, (struct open_call){step, stack_pointer, 0, offset_of(open.caller), 0, 0},
                  switch_count);
    else
        enter_block(&open, step, nest, stack_pointer, switch_count);
    if (step->function->metrics)
        SELPROF_SYMBOL(open_meter)(step->function->metrics, NULL);
    survey_call(standby, step->function);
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
    return selprof_expose_call(context, function, stack_pointer) ? context : NULL;
}

/* Counts the return of the top call. From here on a signal handler leaves that call alone. */
INLINE struct open_call count_return(struct context *context)
{
    top_call(context)->step = NULL;
    signal_fence();
    struct open_call call = *top_call(context);
    if (call.node) {
        if (UNLIKELY(selprof_has_meters) && top_frame(context)->node == call.node)
            selprof_step_meters(context->recorded.depth - 1, METERS_STOP);
        leave_node(at_from(base_of(context), call.node), call.flags & CALL_IS_TIMED);
    }
    return call;
}

INLINE void leave_top_call(struct context *context)
{
    set_current(context, at_from(base_of(context), count_return(context).caller));
    signal_fence();
    context->standby.depth--;
    /* Its caller may have been switched off while it ran. */
    if (UNLIKELY(top_call(context)->flags & CALL_IS_ORPHANED))
        selprof_end_orphans(context);
}

static void leave(const struct step *step, uintptr_t stack_pointer)
{
    struct context *context = context_with_call(step->function, stack_pointer);
    if (context && step->kind == SELPROF_STEP_EXIT) {
        leave_top_call(context);
    } else if (context) {
        selprof_unwind_top_call(context);
        end_orphans(context);
    }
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
            struct selprof_open_nest open;
            end_orphans(running_context);
            struct selprof_node *current = current_node(running_context);
            if (depth)
                set_current(running_context, &callers[depth - 1].block->root);
            look_up_block(&open, &nest->nest);
            if (depth)
                set_current(running_context, current);
            port_add((uint64_t *)(open.block + 1), calls);
            if (depth < MAX_BRIEF_DEPTH && !is_sink(open.block)) {
                callers[depth].level = step->level;
                callers[depth++].block = open.block;
            }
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

/* Decides as abi/probe.h says, from those of the open calls that are switched on. */
APART bool keeps_frame(const struct step *first, const void *own_return, uintptr_t stack_pointer)
{
    struct context *context = NULL;
    const struct selprof_node *deciding = NULL;
    uint32_t open = 0;
    const struct step *step = first;
    do {
        if (!has_exits(step->function) ||
            (!open && !(context = context_with_call(step->function, stack_pointer))))
            continue;
        const struct open_call *call = top_call(context) - open;
        if (!call->step || call->step->function != step->function ||
            call->flags & (CALL_HAS_ENDED | CALL_IS_ORPHANED))
            continue;
        const struct selprof_node *node = call->node ? at(call->node) : NULL;
        if (!open++ || (node && node->path && !(path_of(node)->flags & PATH_SHARED)))
            deciding = node;
    } while (!step++->is_last);
    const int32_t *kept_return = &first->point->kept_return;
    if (!open)
        return false;
    if (!SELPROF_SYMBOL(may_jump)(deciding, own_return,
                                  *kept_return ? target_of(kept_return) : NULL))
        return true;
    while (open--) {
        count_return(context);
        context->standby.depth--;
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
    for (;; step++) {
        uint32_t switch_count = __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE);
        const struct standby_nest *nest = __atomic_load_n(&step->function->nest, __ATOMIC_ACQUIRE);
        if (step->kind <= SELPROF_STEP_RESUME) {
            if (nest)
                enter(standby, step, nest + step->kind, stack_pointer, switch_count);
            else if (step->function->mode == SELPROF_SWITCH_COUNT &&
                     step->kind == SELPROF_STEP_ENTER)
                count(standby, step->function, 1);
        } else if (step->kind <= SELPROF_STEP_UNWIND) {
            if (nest || has_exits(step->function))
                leave(step, stack_pointer);
        } else if (step->kind == SELPROF_STEP_TAIL) {
            return keeps_frame(step, at_address(argument), stack_pointer);
        } else {
            step = count_brief_calls(standby, step, argument);
        }
        if (step->is_last)
            return false;
    }
}

/* The fast path, for a plain entry or exit in a context that has seen the latest switch. It changes
 * nothing unless it succeeds. */
INLINE bool run_step_quickly(const struct step *step, uintptr_t stack_pointer)
{
    struct context *context = running_context;
    uint32_t switch_count = __atomic_load_n(&selprof_switch_count, __ATOMIC_ACQUIRE);
    if (UNLIKELY(context->standby.switches_seen != switch_count ||
                 context->standby.depth == context->standby.capacity || selprof_slots_are_guarded))
        return false;
    const struct open_call *top = top_call(context);
    const struct standby_function *function = step->function;
    if (UNLIKELY(top->flags & (CALL_HAS_ENDED | CALL_IS_ORPHANED)))
        return false;
    if (step->kind == SELPROF_STEP_EXIT && top->step && top->step->function == function) {
        leave_top_call(context);
        return true;
    }
    const struct standby_nest *nest = __atomic_load_n(&function->nest, __ATOMIC_ACQUIRE);
    struct selprof_open_nest open;
    if (UNLIKELY(step->kind != SELPROF_STEP_ENTER || !nest || function->metrics ||
                 function->until_evaluation || !find_cached_block(&open, &nest->nest)))
        return false;
    enter_block(&open, step, nest, stack_pointer, switch_count);
    return true;
}

bool selprof_run_point(struct selprof_standby_module *module, uintptr_t address, uint64_t argument,
                       uintptr_t stack_pointer)
{
    struct standby *standby = module->state;
    const struct step *step = steps_at(standby, address);
    while (run_step_quickly(step, stack_pointer)) {
        if (step++->is_last)
            return false;
    }
    return run_steps(standby, step, argument, stack_pointer);
}
