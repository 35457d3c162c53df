#include "runtime/hosted/stacks.h"

#include "runtime/frames.h"
#include "runtime/hosted/meters.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/waits.h"

/* Nothing tells where a fiber's stack ends, and the next may lie right below it. So these go by the
 * gap between a new call's frame and the deepest call seen on the stack above. */
enum {
    SAME_STACK = 12 << 10,  /* frames without probes take no more, and a stack has no less free */
    OTHER_STACK = 60 << 10, /* between the two, a new stack is in doubt */
    DEEPEST = 64 << 20
};

/* No fiber's calls have reached further below its anchor. */
static uintptr_t deepest;

struct call_start {
    uintptr_t pointer, frame_size;
    uint64_t key;
};

static const struct address_range everywhere = {0, UINTPTR_MAX};

static void guard_slots(void)
{
    if (!__atomic_exchange_n(&selprof_slots_are_guarded, true, __ATOMIC_SEQ_CST))
        port_clear_slots();
}

/* For a call that lies below the context's stack. */
static uintptr_t gap_to(const struct context *context, struct call_start call)
{
    uintptr_t distance = context->stack.low - call.pointer;
    return distance > call.frame_size ? distance - call.frame_size : 0;
}

static void extend_stack(struct context *context, uintptr_t pointer)
{
    if (pointer - NEAR / 2 >= context->stack.low)
        return;
    context->stack.size += context->stack.low - (pointer - NEAR / 2);
    context->stack.low = pointer - NEAR / 2;
    if (context->owner == OWNER_STACK && context->stack.size > deepest &&
        context->stack.size < DEEPEST)
        deepest = context->stack.size;
}

/* Whether the call belongs among those that are open on a fiber's stack. */
static bool is_within(const struct context *context, struct call_start call)
{
    if (is_idle(context) || call.pointer > context->outermost_pointer)
        return false;
    if (call.pointer >= context->stack.low)
        return true;
    /* Fibers that start alike are told apart however small their stacks. */
    return gap_to(context, call) <= (call.key == context->outermost_key ? NEAR : SAME_STACK);
}

static struct context *find_fiber(struct call_start call)
{
    struct context *nearby = NULL;
    uintptr_t from = call.pointer - NEAR;
    uintptr_t last = call.pointer + call.frame_size + SAME_STACK + NEAR + deepest;
    for (struct context *context; (context = selprof_next_stack(&from, last));) {
        if (is_within(context, call))
            return context;
        if (is_near(call.pointer, context->stack_anchor))
            nearby = context;
    }
    return nearby;
}

static struct context *own_context(void)
{
    return running_thread && running_thread->context ? at(running_thread->context) : NULL;
}

static bool switch_stacks(struct context *context)
{
    if (context == running_context)
        return true;
    if ((context->owner != OWNER_STACK && context != own_context()) || !selprof_own_thread(0))
        return false;
    selprof_set_context(context);
    selprof_note_switch();
    /* It is not known when the thread left this stack, nor when it came back. */
    step_meters(0, METERS_DROP);
    return true;
}

bool selprof_switch_to(struct context *context)
{
    if (!selprof_resume_context(context))
        return switch_stacks(context);
    selprof_note_switch();
    return true;
}

static struct context *run_on_own_context(void)
{
    struct context *context = own_context();
    if (context && switch_stacks(context))
        return context;
    selprof_set_context(&selprof_no_context);
    context = selprof_attach_context();
    selprof_note_switch();
    return context;
}

/* `previous` is the context on which the thread was seen last. */
static struct context *new_fiber(struct call_start call, const struct context *previous)
{
    bool is_in_doubt = previous->owner == OWNER_STACK && !is_idle(previous) &&
                       call.pointer < previous->stack.low && gap_to(previous, call) < OTHER_STACK &&
                       call.key != previous->outermost_key;
    port_lock();
    selprof_offset *entry = selprof_stack_entry(call.pointer);
    struct context *context = entry && selprof_attach_thread(0) ? selprof_new_fiber() : NULL;
    if (context) {
        context->owner = OWNER_STACK;
        context->stack_anchor = call.pointer;
        context->recorded.flags |= is_in_doubt ? SELPROF_CONTEXT_BLURRED : 0;
        publish(entry, context);
    }
    port_unlock();
    return context;
}

/* A call begins no lower than the outermost open one. Either the stack's fiber was abandoned, or
 * several fibers take turns on it and are copied in and out. */
static void start_afresh(struct context *context)
{
    selprof_set_context(&selprof_no_context);
    context->recorded.flags |= SELPROF_CONTEXT_BLURRED;
    selprof_unwind_to(context, &context->recorded.root, 0, port_clock());
    selprof_set_context(context);
}

static struct context *run_on_fiber(struct context *context, struct call_start call)
{
    if (!switch_stacks(context))
        return NULL;
    bool repeats_outermost =
        call.pointer == context->outermost_pointer && call.key == context->outermost_key;
    if (call.key && !is_idle(context) &&
        (call.pointer > context->outermost_pointer || repeats_outermost))
        start_afresh(context);
    if (is_idle(context))
        accept_call(context, call.pointer, call.key);
    else
        extend_stack(context, call.pointer);
    return context;
}

/* The stack is measured when a thread takes a context, and again in case its limit has risen. A
 * context that is taken on another stack, after a switch that a wrapper saw, is right anywhere. */
static bool measure_own_stack(struct context *own, uintptr_t pointer)
{
    struct address_range *thread_stack = &running_thread->state.stack;
    bool is_fresh = !own->stack.size;
    if (!is_fresh || !thread_stack->size)
        *thread_stack = port_thread_stack();
    own->stack = *thread_stack;
    if (is_fresh && thread_has_fibers() && !is_on_stack_of(own, pointer))
        own->stack = everywhere;
    return is_on_stack_of(own, pointer);
}

struct context *selprof_context_at(uintptr_t pointer, const struct selprof_nest *nest)
{
    struct call_start call = {pointer, nest ? (uintptr_t)nest->frame_kib << 10 : 0,
                              nest ? nest->key : 0};
    struct context *context = running_context;
    if (context != &selprof_no_context && accept_call(context, pointer, call.key))
        return context;
    if (context->owner == OWNER_STACK && is_within(context, call))
        return run_on_fiber(context, call);
    selprof_own_thread(call.key);
    struct context *own = own_context();
    if (own && is_on_stack_of(own, pointer))
        return run_on_own_context();
    if ((context = find_fiber(call)))
        return run_on_fiber(context, call);

    const struct context *previous = running_context;
    if (!(own = run_on_own_context()))
        return NULL;
    if (nest && nest->frame_kib == SELPROF_SPLIT_STACK)
        own->stack = everywhere;
    if (is_on_stack_of(own, pointer) || measure_own_stack(own, pointer) ||
        port_is_on_signal_stack())
        return own;
    guard_slots();
    if (has_space_for_contexts() && (context = new_fiber(call, previous)))
        return run_on_fiber(context, call);
    own->recorded.flags |= SELPROF_CONTEXT_BLURRED;
    return own;
}

bool selprof_is_stray_call(uintptr_t pointer)
{
    struct context *context = running_context;
    if (selprof_slots_are_guarded || measure_own_stack(context, pointer) ||
        port_is_on_signal_stack())
        return false;
    guard_slots();
    return true;
}

void selprof_remap_stacks(void)
{
    selprof_empty_stack_map();
    struct context *context;
    for (selprof_offset next = selprof_profile->contexts; next; next = context->recorded.older) {
        context = at(next);
        selprof_offset *entry =
            context->owner == OWNER_STACK ? selprof_stack_entry(context->stack_anchor) : NULL;
        if (entry)
            publish(entry, context);
    }
}
