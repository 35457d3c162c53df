#include "runtime/hosted/thread_records.h"

#include "runtime/hosted/budget.h"

enum {
    THREADS_BEFORE_REUSE = 64,
    SIZE_BEFORE_MIXING = 16 << 20, /* until then, threads with different names keep apart */
    THREADS_TRIED = 4,             /* on average: tries that are not needed are saved up */
    MAX_KINDS = 64                 /* all further ones count as the last of these */
};

struct thread_kind {
    uint64_t key;
    uint64_t last_name; /* a hash, of the first thread that ended */
    selprof_offset older, threads, next_to_try;
    uint32_t count, tries_left;
    bool has_several_names;
};

static struct thread_kind *kind_with(uint64_t key)
{
    struct thread_kind *kind;
    unsigned count = 0;
    for (selprof_offset next = selprof_profile ? profile_state->thread_kinds : 0; next;
         next = kind->older, count++) {
        if ((kind = at(next))->key == key)
            return kind;
    }
    if (count == MAX_KINDS)
        return at(profile_state->thread_kinds);
    if ((kind = selprof_allocate(sizeof *kind))) {
        *kind = (struct thread_kind){.key = key, .older = profile_state->thread_kinds};
        publish(&profile_state->thread_kinds, kind);
    }
    return kind;
}

/* A thread runs probes even in its last destructors, so only the system knows when it is done. */
static struct thread *find_ended_thread(struct thread_kind *kind)
{
    if (kind->tries_left < kind->count)
        kind->tries_left += THREADS_TRIED;
    if (profile_state->thread_count < THREADS_BEFORE_REUSE ||
        (kind->has_several_names && used_size() < SIZE_BEFORE_MIXING))
        return NULL;
    while (kind->tries_left) {
        kind->tries_left--;
        struct thread *thread = at(kind->next_to_try ? kind->next_to_try : kind->threads);
        kind->next_to_try = thread->older_of_kind;
        if (thread->recorded.thread_count && port_thread_is_gone(thread))
            return thread;
    }
    return NULL;
}

struct thread *selprof_choose_thread_record(uint64_t first_call)
{
    char name[SELPROF_THREAD_NAME] = {0};
    port_read_thread_name(name);
    struct thread_kind *kind = kind_with(hash_of_name(name, true) + first_call);
    if (!kind)
        return NULL;
    struct thread *thread = find_ended_thread(kind);
    if (!thread) {
        if (!(thread = selprof_allocate(sizeof *thread)))
            return NULL;
        thread->kind = offset_of(kind);
        thread->older_of_kind = kind->threads;
        publish(&kind->threads, thread);
        signal_fence(); /* a child may reuse the profile of one that was killed here */
        kind->count++;
        profile_state->thread_count++;
        selprof_update_budget();
    }
    keep_earlier_name(&thread->recorded);
    selprof_copy(thread->recorded.name, name, sizeof name);
    return thread;
}

void selprof_note_last_name(const struct thread *thread)
{
    if (!thread->kind) /* it came through a fork */
        return;
    struct thread_kind *kind = at(thread->kind);
    uint64_t name = hash_of_name(thread->recorded.name, false);
    uint64_t first = 0;
    if (!__atomic_compare_exchange_n(&kind->last_name, &first, name, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED) &&
        first != name)
        kind->has_several_names = true;
}
