/* Which record a new thread gets. It takes over that of an ended thread of its own *kind*: one that
 * began in the same function and, but for digits, under the same name. So the figures of a record
 * belong to threads that do the same job, and nearly always to one name. */
#ifndef SELPROF_RUNTIME_HOSTED_THREAD_RECORDS_H
#define SELPROF_RUNTIME_HOSTED_THREAD_RECORDS_H

#include "runtime/hosted/arena.h"

/* A thread's checks of its processor clock: see waits.h. */
struct checks {
    uint64_t unchecked, longest; /* the sum of the gaps since the last, and the longest of them */
    uint64_t switched_at;
    selprof_offset longest_path, context;
    uint32_t processor;            /* at the last one, if its context was being sampled */
    uint32_t credit, saved_credit; /* for checking every gap: in use, and being saved up */
};

/* What the thread itself would keep in thread-local variables, but for the lack of space there. A
 * new thread starts with it zeroed, and a forked child with its parent's. */
struct thread_state {
    struct address_range stack;
    void *events;       /* the port's, for hardware counters */
    bool has_fibers;    /* it has switched contexts */
    bool is_in_counter; /* the program's own, which may call metered functions */
};

struct thread {
    struct selprof_thread recorded;
    const struct thread_variables *variables; /* of the thread that took it last */
    struct checks checks;
    struct thread_state state;
    selprof_offset context, spare_context;
    selprof_offset kind, older_of_kind;
    uint64_t handle; /* what the port knows the thread by */
};

#pragma GCC visibility push(hidden)

/* With the lock held: a record for the calling thread, new or reused; or NULL. `first_call` is any
 * number that tells its first function from others. */
struct thread *selprof_choose_thread_record(uint64_t first_call);

/* The thread is ending, and has its last name. */
void selprof_note_last_name(const struct thread *thread);

#pragma GCC visibility pop

static inline uint64_t hash_of_name(const char name[SELPROF_THREAD_NAME], bool skips_digits)
{
    uint64_t hash = 1;
    for (int i = 0; i < SELPROF_THREAD_NAME && name[i]; i++) {
        if (!skips_digits || name[i] < '0' || name[i] > '9')
            hash = (hash + (uint8_t)name[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash | 1;
}

/* Before another thread or process takes the record over. */
static inline void keep_earlier_name(struct selprof_thread *thread)
{
    if (thread->thread_count == 1)
        selprof_copy(thread->earlier_name, thread->name, sizeof thread->name);
    else if (thread->thread_count)
        thread->earlier_names_differ |=
            selprof_cut_to_common_start(thread->earlier_name, thread->name);
}

#endif
