#include "runtime/hosted/stack.h"

#include "runtime/frames.h"

enum {
    THREADS_KEPT_APART = 64, /* later threads take over the records of ended ones */
    THREADS_TRIED = 4,       /* on average: tries that are not needed are saved up */
    STACKS_KEPT_APART = 256, /* later fibers take over the stacks of abandoned ones */
    STACKS_TRIED = 8
};

/* No key is 0, so every slot of this leads to a miss; it also serves as an unused frame. Only
 * probes in line come here, and only with 64 bits does an address make a constant. */
#define FOR_PROBES(address) __builtin_choose_expr(PORT_HAS_INLINE_PROBES, address, 0)
static selprof_offset empty_slots[SELPROF_SLOT_WINDOW / sizeof(selprof_offset)];
struct stack selprof_no_stack = {
    .recorded = {.current = FOR_PROBES((uintptr_t)empty_slots + SELPROF_SLOTS_BELOW),
                 .base = FOR_PROBES((uintptr_t)empty_slots),
                 .frames = sizeof(struct selprof_frame)}};

PORT_PER_THREAD struct stack *running_stack = &selprof_no_stack;
PORT_PER_THREAD struct selprof_thread *selprof_thread;
PORT_PER_THREAD bool selprof_thread_has_fibers;

static struct {
    uint32_t stacks, tries_left;
    selprof_offset next_thread_to_try, next_stack_to_try, free_stacks;
} pool;

static void free_stack(struct stack *stack)
{
    stack->holder = HOLDER_NONE;
    stack->next_free = pool.free_stacks;
    pool.free_stacks = offset_of(stack);
}

/* End the calls of a stack that nothing will return to. */
static void clear_stack(struct stack *stack, uint64_t when)
{
    selprof_unwind_to(stack, &stack->recorded.root, 0, when);
    stack->jump_target = false;
}

/* A thread runs probes even in its last destructors, so only the system knows when it is done. */
static struct selprof_thread *take_over_thread(void)
{
    if (pool.tries_left < selprof_thread_count)
        pool.tries_left += THREADS_TRIED;
    while (selprof_thread_count >= THREADS_KEPT_APART && pool.tries_left) {
        pool.tries_left--;
        struct selprof_thread *thread =
            at(pool.next_thread_to_try ? pool.next_thread_to_try : selprof_profile->threads);
        pool.next_thread_to_try = thread->older;
        if (!port_thread_is_gone(thread))
            continue;
        if (thread->stack) {
            struct stack *stack = at(thread->stack);
            clear_stack(stack, stack->recorded.latest);
            if (thread->spare_stack)
                free_stack(at(thread->spare_stack));
            thread->spare_stack = thread->stack;
            thread->stack = 0;
        }
        return thread;
    }
    return NULL;
}

struct selprof_thread *selprof_attach_thread(void)
{
    if (selprof_thread)
        return selprof_thread;
    struct selprof_thread *thread = take_over_thread();
    if (!thread) {
        if (!(thread = selprof_allocate(sizeof *thread)))
            return NULL;
        thread->older = selprof_profile->threads;
        selprof_thread_count++;
    }
    port_adopt_thread(thread);
    if (thread->thread_count++ == 0)
        publish(&selprof_profile->threads, thread);
    return selprof_thread = thread;
}

struct stack *selprof_new_stack(void)
{
    struct room room = {0};
    struct stack *stack = selprof_allocate_in(&room, sizeof *stack);
    if (!stack)
        return NULL;
    stack->room = room;
    stack->recorded.base = address_of(selprof_profile);
    stack->recorded.root.site = ROOT_SITE;
    stack->recorded.current = address_of(&stack->recorded.root);
    stack->random = offset_of(stack) * 2654435761U | 1;
    return selprof_grow_frames(stack) ? stack : NULL;
}

static bool seize(struct stack *stack, selprof_offset holder)
{
    return __atomic_compare_exchange_n(&stack->holder, &holder, offset_of(selprof_thread), false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

/* Nothing tells that a fiber will never run again, so once room is short, one of those that have
 * waited longest is given up. Should it run after all, it may lose callers, but no counts. */
static struct stack *take_over_stack(void)
{
    struct stack *taken = NULL;
    struct stack *oldest = NULL;
    for (int i = 0; !taken && pool.stacks >= STACKS_KEPT_APART && i < STACKS_TRIED; i++) {
        struct stack *stack =
            at(pool.next_stack_to_try ? pool.next_stack_to_try : selprof_profile->stacks);
        pool.next_stack_to_try = stack->recorded.older;
        if (seize(stack, HOLDER_ABANDONED))
            taken = stack;
        else if (stack->holder == HOLDER_SUSPENDED &&
                 (!oldest || stack->suspended_at < oldest->suspended_at))
            oldest = stack;
    }
    if (!taken && oldest && !has_room_for_stacks() && seize(oldest, HOLDER_SUSPENDED))
        taken = oldest;
    if (taken)
        clear_stack(taken, taken->suspended_at);
    return taken;
}

static struct stack *take_spare_stack(void)
{
    selprof_offset spare =
        selprof_thread ? __atomic_exchange_n(&selprof_thread->spare_stack, 0, __ATOMIC_RELAXED) : 0;
    return spare ? at(spare) : NULL;
}

static struct stack *find_idle_stack(void)
{
    if (!selprof_attach_thread())
        return NULL;
    struct stack *stack = take_spare_stack();
    if (!stack && pool.free_stacks) {
        stack = at(pool.free_stacks);
        pool.free_stacks = stack->next_free;
    }
    if (stack || (stack = take_over_stack()) || !(stack = selprof_new_stack()))
        return stack;
    stack->recorded.thread = offset_of(selprof_thread);
    stack->recorded.flags = selprof_thread_has_fibers ? SELPROF_STACK_FIBER : 0;
    stack->recorded.older = selprof_profile->stacks;
    publish(&selprof_profile->stacks, stack);
    pool.stacks++;
    return stack;
}

static void run_on(struct stack *stack)
{
    stack->holder = offset_of(selprof_thread);
    selprof_thread->stack = offset_of(stack);
    running_stack = stack;
}

struct stack *selprof_attach_stack(void)
{
    if (running_stack != &selprof_no_stack)
        return running_stack;
    struct stack *stack = take_spare_stack();
    if (stack) {
        run_on(stack);
    } else if (!selprof_arena_full) {
        port_lock();
        if (running_stack != &selprof_no_stack)
            stack = running_stack;
        else if ((stack = find_idle_stack()))
            run_on(stack);
        port_unlock();
    }
    return stack;
}

void selprof_suspend_stack(selprof_offset holder)
{
    struct stack *stack = running_stack;
    if (stack == &selprof_no_stack)
        return;
    running_stack = &selprof_no_stack;
    selprof_thread->stack = 0;
    keep_order();
    if (!is_idle(stack) || stack->jump_target) {
        stack->suspended_at = port_clock();
        __atomic_store_n(&stack->holder, holder, __ATOMIC_RELEASE);
        return;
    }
    selprof_offset spare =
        __atomic_exchange_n(&selprof_thread->spare_stack, offset_of(stack), __ATOMIC_RELAXED);
    if (spare) {
        port_lock();
        free_stack(at(spare));
        port_unlock();
    }
}

bool selprof_resume_stack(struct stack *stack)
{
    selprof_offset holder = __atomic_load_n(&stack->holder, __ATOMIC_RELAXED);
    if (holder != HOLDER_SUSPENDED && holder != HOLDER_ABANDONED)
        return false;
    if (!selprof_thread) {
        port_lock();
        selprof_attach_thread();
        port_unlock();
    }
    if (!selprof_thread || !seize(stack, holder))
        return false;
    selprof_suspend_stack(HOLDER_ABANDONED);
    run_on(stack);
    return true;
}

void selprof_end_thread(void)
{
    struct stack *stack = running_stack;
    if (stack == &selprof_no_stack)
        return;
    /* The unwinder passed these calls without a word, some time ago. */
    for (uint32_t depth = 0; depth < stack->recorded.depth; depth++) {
        selprof_offset node = (top_frame(stack) - depth)->node;
        if (node)
            path_of(at(node))->flags |= SELPROF_PATH_APPROXIMATE;
    }
    clear_stack(stack, port_clock());
}

void selprof_forget_other_threads(void)
{
    selprof_thread_count = selprof_profile->threads != 0;
    pool.stacks = 0;
    pool.next_thread_to_try = pool.next_stack_to_try = pool.free_stacks = 0;
}
