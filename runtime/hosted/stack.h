/* Stacks: which one a thread is running on, and their reuse. Only the thread that holds a stack
 * counts in it, so counting needs no atomic operation. */
#ifndef SELPROF_RUNTIME_HOSTED_STACK_H
#define SELPROF_RUNTIME_HOSTED_STACK_H

#include "runtime/hosted/arena.h"
#include "runtime/hosted/index.h"

#define EXPORTED __attribute__((visibility("default")))

/* A holder is a thread's offset, or one of these. */
enum {
    HOLDER_NONE,      /* idle, and on the free list */
    HOLDER_SUSPENDED, /* a fiber that has switched away */
    HOLDER_ABANDONED  /* the same, by a switch that saved nothing to come back to */
};

/* The `site` of a stack's root. */
#define ROOT_SITE UINT32_MAX

struct stack {
    struct selprof_stack recorded;
    struct room room;
    struct room probe_room; /* for what probes touch, to keep it in few pages and lines */
    selprof_offset index;
    selprof_offset holder, next_free;
    selprof_offset merged_under; /* the anchor from which merged blocks were last entered */
    uint32_t random, reviews, hot_functions;
    bool paced;       /* some of its calls go unclocked, so the sampler must look here */
    bool jump_target; /* it has a checkpoint, so it is in use even with no call open */
    uint64_t suspended_at;
};

/* Never NULL: a thread without a stack has one in which every look-up misses. */
EXPORTED extern PORT_PER_THREAD struct stack *SELPROF_SYMBOL(stack);
#define running_stack SELPROF_SYMBOL(stack)

#pragma GCC visibility push(hidden)

extern struct stack selprof_no_stack;

/* The calling thread's record, if it has one. */
extern PORT_PER_THREAD struct selprof_thread *selprof_thread;

/* The calling thread has switched stacks. */
extern PORT_PER_THREAD bool selprof_thread_has_fibers;

static inline struct selprof_node *current_node(const struct stack *stack)
{
    return at_address(__atomic_load_n(&stack->recorded.current, __ATOMIC_RELAXED));
}

static inline bool is_idle(const struct stack *stack)
{
    return stack == &selprof_no_stack || current_node(stack) == &stack->recorded.root;
}

/* With the lock held. Both give NULL when the arena is full. */
struct selprof_thread *selprof_attach_thread(void);
struct stack *selprof_new_stack(void);

/* The running stack, which is found or made if there is none; or NULL. */
struct stack *selprof_attach_stack(void);

/* Let go of the running stack, which keeps its open calls. */
void selprof_suspend_stack(selprof_offset holder);

/* Run on a stack that was let go of. Fails if a thread holds it. */
bool selprof_resume_stack(struct stack *stack);

/* The calling thread is ending. */
void selprof_end_thread(void);

/* Only the calling thread is left. */
void selprof_forget_other_threads(void);

#pragma GCC visibility pop

#endif
