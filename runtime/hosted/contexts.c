#include "runtime/hosted/contexts.h"

#include "runtime/frames.h"
#include "runtime/hosted/budget.h"

enum {
    CONTEXTS_BEFORE_REUSE = 256, /* later fibers reuse the contexts of abandoned ones */
    CONTEXTS_TRIED = 8
};

/* No key is 0, so every slot of this leads to a miss; it also serves as an unused frame. Only
 * probes in line come here, and only with 64 bits does an address make a constant. */
#define FOR_PROBES(address) __builtin_choose_expr(PORT_HAS_INLINE_PROBES, address, 0)
LARGE static selprof_offset empty_slots[SELPROF_SLOT_WINDOW / sizeof(selprof_offset)];
struct context selprof_no_context = {
    .recorded = {.current = FOR_PROBES((uintptr_t)empty_slots + SELPROF_SLOTS_BELOW),
                 .base = FOR_PROBES((uintptr_t)empty_slots),
                 .frames = sizeof(struct selprof_frame)}};

static struct {
    uint32_t contexts;
    selprof_offset next_context_to_try, free_contexts;
} pool;

/* A handler may come between the steps, and change the context itself. */
void selprof_set_context(struct context *context)
{
    struct thread_variables *own = own_variables();
    port_cache_context(own, 0);
    signal_fence();
    own->context = context;
    do {
        signal_fence();
        context = own->context;
        port_cache_context(own, (uintptr_t)context - (uintptr_t)&selprof_no_context);
        signal_fence();
    } while (context != own->context);
}

static void free_context(struct context *context)
{
    context->owner = OWNER_NONE;
    context->next_free = pool.free_contexts;
    pool.free_contexts = offset_of(context);
}

/* End the calls of a context that nothing will return to. */
static void clear_context(struct context *context, uint64_t when)
{
    selprof_unwind_to(context, &context->recorded.root, 0, when);
    context->jump_target = false;
    context->standby.depth = 0;
}

struct thread *selprof_attach_thread(uint64_t first_call)
{
    if (own_variables() == &selprof_no_variables)
        return NULL;
    if (running_thread)
        return running_thread;
    struct thread *thread = selprof_choose_thread_record(first_call);
    if (!thread)
        return NULL;
    if (thread->context) {
        struct context *context = at(thread->context);
        clear_context(context, context->recorded.latest);
        if (thread->spare_context)
            free_context(at(thread->spare_context));
        thread->spare_context = thread->context;
        thread->context = 0;
    }
    thread->state = (struct thread_state){0};
    thread->variables = own_variables();
    port_adopt_thread(thread);
    if (!thread->recorded.thread_count) {
        thread->recorded.older = selprof_profile->threads;
        publish(&selprof_profile->threads, thread);
    }
    signal_fence(); /* a record with a count may be reused, even after a kill */
    thread->recorded.thread_count++;
    return running_thread = thread;
}

struct thread *selprof_own_thread(uint64_t first_call)
{
    if (!running_thread && !selprof_arena_full) {
        port_lock();
        selprof_attach_thread(first_call);
        port_unlock();
    }
    return running_thread;
}

struct context *selprof_new_context(void)
{
    struct chunk chunk = {0};
    struct context *context = selprof_allocate_in(&chunk, sizeof *context);
    if (!context)
        return NULL;
    context->chunk = chunk;
    context->recorded.base = address_of(selprof_profile);
    context->recorded.root.site = ROOT_SITE;
    context->recorded.current = address_of(&context->recorded.root);
    context->random = offset_of(context) * 2654435761U | 1;
    return selprof_grow_frames(context) ? context : NULL;
}

static bool try_acquire(struct context *context, selprof_offset owner)
{
    return __atomic_compare_exchange_n(&context->owner, &owner, offset_of(running_thread), false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

/* Nothing tells that a fiber will never run again, so once space is short, one of those that have
 * waited longest is given up. Should it run after all, it may lose callers, but no counts. */
static struct context *reuse_context(void)
{
    struct context *taken = NULL;
    struct context *oldest = NULL;
    for (int i = 0; !taken && pool.contexts >= CONTEXTS_BEFORE_REUSE && i < CONTEXTS_TRIED; i++) {
        struct context *context =
            at(pool.next_context_to_try ? pool.next_context_to_try : selprof_profile->contexts);
        pool.next_context_to_try = context->recorded.older;
        if (try_acquire(context, OWNER_ABANDONED))
            taken = context;
        else if (context->owner == OWNER_SUSPENDED &&
                 (!oldest || context->suspended_at < oldest->suspended_at))
            oldest = context;
    }
    if (!taken && oldest && !has_space_for_contexts() && try_acquire(oldest, OWNER_SUSPENDED))
        taken = oldest;
    if (taken)
        clear_context(taken, taken->suspended_at);
    return taken;
}

static struct context *take_spare_context(void)
{
    selprof_offset spare =
        running_thread ? __atomic_exchange_n(&running_thread->spare_context, 0, __ATOMIC_RELAXED)
                       : 0;
    return spare ? at(spare) : NULL;
}

static struct context *new_listed_context(uint32_t flags)
{
    struct context *context = selprof_new_context();
    if (!context)
        return NULL;
    context->recorded.thread = offset_of(running_thread);
    context->recorded.flags = flags;
    context->recorded.older = selprof_profile->contexts;
    publish(&selprof_profile->contexts, context);
    pool.contexts++;
    return context;
}

struct context *selprof_new_fiber(void)
{
    return new_listed_context(SELPROF_CONTEXT_FIBER);
}

static struct context *find_idle_context(void)
{
    if (!selprof_attach_thread(0))
        return NULL;
    struct context *context = take_spare_context();
    if (!context && pool.free_contexts) {
        context = at(pool.free_contexts);
        pool.free_contexts = context->next_free;
    }
    if (context || (context = reuse_context()))
        return context;
    return new_listed_context(thread_has_fibers() ? SELPROF_CONTEXT_FIBER : 0);
}

static void run_on(struct context *context)
{
    context->owner = offset_of(running_thread);
    running_thread->context = offset_of(context);
    selprof_set_context(context);
}

struct context *selprof_attach_context(void)
{
    if (running_context != &selprof_no_context)
        return running_context;
    struct context *context = take_spare_context();
    if (context) {
        run_on(context);
    } else if (!selprof_arena_full) {
        port_lock();
        if (running_context != &selprof_no_context)
            context = running_context;
        else if ((context = find_idle_context()))
            run_on(context);
        port_unlock();
    }
    if (context)
        context->stack = (struct address_range){0};
    return context;
}

/* The thread's own context, which it holds on to while it runs on a stack that has another. */
static struct context *leave_fiber_stack(void)
{
    if (running_context->owner == OWNER_STACK)
        selprof_set_context(running_thread->context ? at(running_thread->context)
                                                    : &selprof_no_context);
    return running_context;
}

void selprof_suspend_context(selprof_offset owner)
{
    struct context *context = leave_fiber_stack();
    if (context == &selprof_no_context)
        return;
    selprof_set_context(&selprof_no_context);
    running_thread->context = 0;
    signal_fence();
    if (!is_idle(context) || context->jump_target) {
        context->suspended_at = port_clock();
        __atomic_store_n(&context->owner, owner, __ATOMIC_RELEASE);
        return;
    }
    selprof_offset spare =
        __atomic_exchange_n(&running_thread->spare_context, offset_of(context), __ATOMIC_RELAXED);
    if (spare) {
        port_lock();
        free_context(at(spare));
        port_unlock();
    }
}

bool selprof_resume_context(struct context *context)
{
    selprof_offset owner = __atomic_load_n(&context->owner, __ATOMIC_RELAXED);
    if (owner != OWNER_SUSPENDED && owner != OWNER_ABANDONED)
        return false;
    if (!selprof_own_thread(0) || !try_acquire(context, owner))
        return false;
    selprof_suspend_context(OWNER_ABANDONED);
    run_on(context);
    return true;
}

void selprof_end_thread(void)
{
    selprof_note_last_name(running_thread);
    struct context *context = leave_fiber_stack();
    if (context == &selprof_no_context)
        return;
    /* The unwinder ended these calls at some earlier time, and ran no probe. */
    for (uint32_t depth = 0; depth < context->recorded.depth; depth++) {
        selprof_offset node = (top_frame(context) - depth)->node;
        if (node)
            path_of(at(node))->flags |= SELPROF_PATH_APPROXIMATE;
    }
    clear_context(context, port_clock());
}

void selprof_forget_other_threads(void)
{
    pool.contexts = 0;
    pool.next_context_to_try = pool.free_contexts = 0;
    struct context *context;
    for (selprof_offset next = selprof_profile->contexts; next; next = context->recorded.older) {
        context = at(next);
        pool.contexts++;
        if (context->owner != OWNER_NONE)
            continue;
        /* Its figures are listed with that record, so it serves whoever gets the record. */
        struct thread *thread = at(context->recorded.thread);
        if (thread->spare_context || context->recorded.flags & SELPROF_CONTEXT_FIBER) {
            free_context(context);
        } else {
            context->owner = context->recorded.thread;
            thread->spare_context = next;
        }
    }
}
