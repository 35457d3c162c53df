/* The beginning and end of the process, and forks. */

#include <pthread.h>
#include <signal.h>

#include "runtime/hosted/meters.h"
#include "runtime/hosted/stacks.h"
#include "runtime/hosted/throttle.h"
#include "runtime/hosted/waits.h"
#include "runtime/linux/child_start.h"
#include "runtime/linux/children.h"
#include "runtime/linux/full_disk.h"
#include "runtime/linux/raw_threads.h"

/* A fork in progress. The thread's record cannot hold this, as parent and child share that. */
enum { MAX_FORKS = 16 };
static struct fork_state {
    uintptr_t thread;               /* 0 while the entry is free */
    struct fork_snapshot *snapshot; /* NULL without a profile */
    size_t size;
    struct entry_offer offer;
    uint32_t depth; /* a static fork runs the handlers, and then the wrapped _Fork */
    uint64_t signal_mask;
} forks[MAX_FORKS];

bool selprof_is_forking(const struct thread_variables *thread)
{
    for (int i = 0; i < MAX_FORKS; i++) {
        if (__atomic_load_n(&forks[i].thread, __ATOMIC_RELAXED) == (uintptr_t)thread)
            return true;
    }
    return false;
}

/* The calling thread's entry, which is taken if it has none. Its signals are blocked. */
static struct fork_state *own_fork(void)
{
    uintptr_t self = (uintptr_t)own_variables();
    for (int i = 0; i < MAX_FORKS; i++) {
        if (__atomic_load_n(&forks[i].thread, __ATOMIC_RELAXED) == self)
            return &forks[i];
    }
    for (int i = 0;; i = (i + 1) % MAX_FORKS) {
        uintptr_t none = 0;
        if (__atomic_compare_exchange_n(&forks[i].thread, &none, self, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return &forks[i];
        if (i == MAX_FORKS - 1)
            KERNEL(clock_nanosleep, CLOCK_MONOTONIC, 0, &((struct timespec){0, 100000}), NULL);
    }
}

/* A handler runs with its signal blocked, unless it has asked otherwise. */
static bool may_be_in_handler(uint64_t signal_mask)
{
    static const uint8_t asynchronous[] = {SIGHUP,  SIGINT,  SIGQUIT,   SIGUSR1, SIGUSR2, SIGALRM,
                                           SIGTERM, SIGCHLD, SIGVTALRM, SIGPROF, SIGIO};
    for (size_t i = 0; !signal_mask && i < sizeof asynchronous; i++) {
        struct {
            unsigned long handler, flags, restorer;
            uint64_t mask;
        } action = {0};
        KERNEL(rt_sigaction, asynchronous[i], NULL, &action, sizeof action.mask);
        if (action.flags & SA_NODEFER)
            return true;
    }
    return signal_mask;
}

/* Mapping and unmapping would take a tenth of a small fork's time, so one snapshot is kept. */
enum { KEPT_SNAPSHOT_SIZE = 256 << 10 };
static struct fork_snapshot *kept_snapshot;

static struct fork_snapshot *new_snapshot(struct fork_state *forking)
{
    forking->size = selprof_fork_snapshot_size();
    if (forking->size > KEPT_SNAPSHOT_SIZE)
        return port_private_memory(forking->size);
    forking->size = KEPT_SNAPSHOT_SIZE;
    struct fork_snapshot *kept = __atomic_exchange_n(&kept_snapshot, NULL, __ATOMIC_ACQUIRE);
    return kept ? kept : port_private_memory(forking->size);
}

static void free_snapshot(const struct fork_state *forking)
{
    struct fork_snapshot *unwanted = forking->snapshot;
    if (unwanted && forking->size == KEPT_SNAPSHOT_SIZE)
        unwanted = __atomic_exchange_n(&kept_snapshot, unwanted, __ATOMIC_ACQ_REL);
    if (unwanted)
        KERNEL(munmap, unwanted, forking->size);
}

/* The snapshot is taken now: after the fork the parent goes on changing its profile. */
void selprof_before_fork(void)
{
    uint64_t signal_mask = port_block_signals();
    struct fork_state *forking = own_fork();
    if (forking->depth++)
        return;
    forking->signal_mask = signal_mask;
    forking->snapshot = NULL;
    port_lock();
    selprof_hold_listener_for_fork();
    if (selprof_profile) {
        uint64_t cpu_ns = selprof_own_cpu_ns();
        selprof_attach_thread(0);
        if ((forking->snapshot = new_snapshot(forking))) {
            selprof_take_fork_snapshot(forking->snapshot, may_be_in_handler(signal_mask));
            forking->offer = selprof_offer_child_entry(forking->snapshot);
        }
        selprof_note_upkeep(cpu_ns);
    }
    port_unlock();
}

static void end_fork(bool is_child)
{
    struct fork_state *forking = own_fork();
    if (--forking->depth)
        return;
    selprof_release_listener(is_child);
    free_snapshot(forking);
    uint64_t signal_mask = forking->signal_mask;
    __atomic_store_n(&forking->thread, 0, __ATOMIC_RELEASE);
    port_restore_signals(signal_mask);
}

void selprof_after_fork_in_parent(void)
{
    end_fork(false);
}

void selprof_after_fork_in_child(void)
{
    struct fork_state *forking = own_fork();
    for (struct fork_state *other = forks; other < forks + MAX_FORKS; other++) {
        if (other != forking && other->thread)
            *other = (struct fork_state){0};
    }
    selprof_reset_lock();
    port_close_code(); /* another thread may have been patching */
    selprof_forget_raw_threads();
    selprof_forget_sampler();
    if (forking->snapshot && forking->depth == 1) {
        uint64_t cpu_ns = selprof_own_cpu_ns();
        bool needs_sampler = selprof_start_child_profile(forking->snapshot, forking->offer);
        selprof_remap_stacks();
        selprof_begin_process_cpu(0);
        if (needs_sampler)
            port_start_sampler();
        /* So far this thread has been the whole process. */
        selprof_profile->cpu_ns += selprof_note_upkeep(cpu_ns);
        step_meters(0, METERS_RESUME | METERS_SKIP_COUNTER);
    } else if (selprof_profile && forking->depth == 1) {
        selprof_give_up_child_profile();
    }
    end_fork(true);
}

/* The lowest priority runs before the program's constructors and after its destructors. A probe
 * can come earlier still. */
__attribute__((constructor(0))) void selprof_begin_process(void)
{
    static bool has_begun;
    if (has_begun)
        return;
    has_begun = true;
    selprof_prepare_threads();
    selprof_prepare_variables();
    pthread_atfork(selprof_before_fork, selprof_after_fork_in_parent, selprof_after_fork_in_child);
}

__attribute__((destructor(0))) void selprof_end_process(void)
{
    if (!selprof_profile || !is_own_process())
        return;
    uint64_t cpu_ns = selprof_own_cpu_ns();
    end_rest(running_context);
    step_meters(0, METERS_STOP | METERS_SKIP_COUNTER);
    port_lock();
    selprof_read_thread_names();
    selprof_update_clock_rate(selprof_profile);
    selprof_profile->latest = port_clock();
    selprof_settle_waits(selprof_profile->latest);
    set_profile_flag(SELPROF_PROFILE_EXITED);
    selprof_tidy_children();
    selprof_trim_file();
    selprof_note_upkeep(cpu_ns);
    selprof_note_process_cpu();
    selprof_write_back();
    port_unlock();
}
