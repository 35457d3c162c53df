/* Contexts: which one a thread is running on, and their reuse. Only the thread that owns a context
 * counts in it, so counting needs no atomic operation. */
#ifndef SELPROF_RUNTIME_HOSTED_CONTEXTS_H
#define SELPROF_RUNTIME_HOSTED_CONTEXTS_H

#include "runtime/hosted/thread_records.h"
#include "runtime/hosted/thread_variables.h"

#define EXPORTED __attribute__((visibility("default")))

/* An owner is a thread's offset, or one of these. */
enum {
    OWNER_NONE,      /* idle, and on the free list */
    OWNER_SUSPENDED, /* a fiber that has switched away */
    OWNER_ABANDONED, /* the same, by a switch that saved nothing to come back to */
    OWNER_STACK      /* whichever thread runs on its stack: see stacks.h */
};

enum sampling {
    SAMPLING_OFF, /* the sampler passes the context over */
    SAMPLING_ON,
    SAMPLING_RESTING /* it looks seldom, and the owner takes a sample at its next probe */
};

/* The `site` of a context's root. */
#define ROOT_SITE UINT32_MAX

struct context {
    struct selprof_context recorded;
    struct chunk chunk;
    struct chunk probe_chunk; /* for what probes touch, to keep it in few pages and lines */
    selprof_offset index;
    selprof_offset owner, next_free;
    selprof_offset merged_under; /* the anchor from which merged blocks were last entered */
    uint32_t random, evaluations, hot_functions;
    uint32_t others, evaluation_number; /* of a fiber: about how many it takes turns with */
    bool throttled;                     /* calls of its hot functions may go unclocked */
    uint8_t sampling;                   /* an enum sampling */
    bool jump_target;    /* it has a checkpoint, so it is in use even with no call open */
    bool has_huge_pages; /* for its blocks: see has_large_selection() */
    bool fills_slots;    /* a child that reuses it calls selprof_fill_slots() */
    uint64_t suspended_at;
    struct address_range stack; /* where its calls are known to lie; empty until that is measured */
    uintptr_t stack_anchor,
        outermost_pointer; /* of OWNER_STACK: where calls began first, and last */
    uint64_t outermost_key;
    uint64_t sampled_until, hot_since;
    uint64_t waited;           /* in all, up to `latest` */
    uint64_t left_out;         /* in all: see setup.h */
    uint64_t sampled_ran;      /* the time less `waited`, as far as the sampler has taken note */
    int64_t backlog;           /* of that running time, what has not been given to a sample */
    uint64_t deferred_waiting; /* for the next sample that finds it running: see waits.c */
    bool defers_waiting;
    bool has_missed; /* the sampler came too late, and has not seen it run since */
    uint32_t hot_calls,
        hot_calls_seen; /* of hot functions: a running sum, and the sampler's copy */
    struct open_calls {
        struct open_call *calls; /* see open_calls.h; outermost first */
        union {
            struct {
                uint32_t depth, capacity;
            };
            uint64_t depth_and_capacity;
        };
        uint32_t switches_seen; /* a value of selprof_switch_count */
    } standby;
    uint64_t no_bucket; /* stands in for a histogram's pending bucket until there is one */
};

/* In it every look-up misses. */
EXPORTED extern struct context SELPROF_SYMBOL(no_context);
#define selprof_no_context SELPROF_SYMBOL(no_context)

#define running_context (own_variables()->context)
#define running_thread (own_variables()->thread)

#pragma GCC visibility push(hidden)

/* The running context as a library's probe finds it, with no call. It may be selprof_no_context
 * even if the thread has one, so it serves only fast paths. */
static inline struct context *cached_context(void)
{
    return at_address((uintptr_t)&selprof_no_context +
                      read_thread_word(selprof_context_word.tls_offset));
}

void selprof_set_context(struct context *context);

static inline bool thread_has_fibers(void)
{
    return running_thread && running_thread->state.has_fibers;
}

static inline struct selprof_node *current_node(const struct context *context)
{
    return at_address(__atomic_load_n(&context->recorded.current, __ATOMIC_RELAXED));
}

static inline bool is_idle(const struct context *context)
{
    return context == &selprof_no_context || current_node(context) == &context->recorded.root;
}

/* With the lock held. Both give NULL when the arena is full. `first_call` is 0 if it is not known:
 * see thread_records.h. */
struct thread *selprof_attach_thread(uint64_t first_call);
struct context *selprof_new_context(void);

/* The same as selprof_attach_thread, but it takes the lock if need be. */
struct thread *selprof_own_thread(uint64_t first_call);

/* With the lock held and a thread attached: a fiber's context that has no owner yet; or NULL. */
struct context *selprof_new_fiber(void);

/* The running context, which is found or made if there is none; or NULL. */
struct context *selprof_attach_context(void);

/* Release the running context, which keeps its open calls. */
void selprof_suspend_context(selprof_offset owner);

/* Run on a context that was released. Fails if a thread owns it. */
bool selprof_resume_context(struct context *context);

/* The calling thread is ending. */
void selprof_end_thread(void);

/* After a fork. Only the calling thread is left, and contexts without an owner are free. */
void selprof_forget_other_threads(void);

#pragma GCC visibility pop

#endif
