/* The beginning and end of the process and its threads, and forks. */
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "runtime/hosted/meters.h"
#include "runtime/hosted/stacks.h"
#include "runtime/hosted/throttle.h"
#include "runtime/linux/system.h"

/* glibc calls calloc for the value of any later key. */
enum { KEYS_WITHOUT_MALLOC = 32 };

static pthread_key_t end_of_thread = KEYS_WITHOUT_MALLOC;

static PORT_PER_THREAD struct {
    struct fork_snapshot snapshot;
    uint32_t size;
    uint32_t depth; /* a static fork runs the handlers, and then the wrapped _Fork */
    uint64_t signal_mask;
} forking;

static void begin_process(void);

static void name_thread(struct selprof_thread *thread)
{
    KERNEL(prctl, PR_GET_NAME, thread->name);
}

void port_adopt_thread(struct selprof_thread *thread)
{
    /* A vfork child borrows the storage of a thread whose number it cannot learn. */
    thread->tid = is_own_process() ? (uint32_t)KERNEL(gettid) : selprof_profile->pid;
    name_thread(thread);
    LIBC(begin_process, 0, 0);
    if (end_of_thread < KEYS_WITHOUT_MALLOC)
        LIBC(pthread_setspecific, end_of_thread, thread);
}

bool port_thread_is_gone(const struct selprof_thread *thread)
{
    return KERNEL(tgkill, selprof_profile->pid, thread->tid, 0) == -ESRCH;
}

static void end_thread(void *thread)
{
    name_thread(thread);
    step_meters(0, METERS_STOP | METERS_SKIP_COUNTER);
    selprof_close_events();
    selprof_end_thread();
}

/* The child's profile is drawn up now: afterwards the parent would be changing the original. */
void selprof_before_fork(void)
{
    uint64_t signal_mask = selprof_block_signals();
    if (forking.depth++)
        return;
    forking.signal_mask = signal_mask;
    forking.size = 0;
    port_lock();
    if (selprof_profile) {
        selprof_attach_thread();
        uint32_t pages = selprof_profile->size / SNAPSHOT_PAGE + 1;
        long memory = KERNEL(mmap, NULL, pages * (SNAPSHOT_PAGE + sizeof(bool)),
                             PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (!has_failed(memory)) {
            char *image = at_address(memory);
            forking.size = pages * (SNAPSHOT_PAGE + sizeof(bool));
            /* A handler runs with its signal blocked. */
            forking.snapshot = (struct fork_snapshot){
                image, (bool *)image + (size_t)pages * SNAPSHOT_PAGE, signal_mask != 0, false};
            selprof_take_fork_snapshot(&forking.snapshot);
        }
    }
    port_unlock();
}

void selprof_after_fork_in_parent(void)
{
    if (--forking.depth)
        return;
    if (forking.size)
        KERNEL(munmap, forking.snapshot.image, forking.size);
    selprof_restore_signals(forking.signal_mask);
}

void selprof_after_fork_in_child(void)
{
    selprof_reset_lock();
    selprof_forget_sampler();
    if (forking.size && forking.depth == 1) {
        selprof_start_child_file(&forking.snapshot);
        selprof_forget_other_threads();
        selprof_remap_stacks();
        if (selprof_thread)
            selprof_thread->tid = selprof_profile->pid;
        if (forking.snapshot.needs_sampler)
            port_start_sampler();
        step_meters(0, METERS_RESUME | METERS_SKIP_COUNTER);
    }
    selprof_after_fork_in_parent();
}

/* The lowest priority runs before the program's constructors and after its destructors. A probe
 * can come earlier still. */
__attribute__((constructor(0))) static void begin_process(void)
{
    static bool has_begun;
    if (has_begun)
        return;
    has_begun = true;
    pthread_key_create(&end_of_thread, end_thread);
    pthread_atfork(selprof_before_fork, selprof_after_fork_in_parent, selprof_after_fork_in_child);
}

__attribute__((destructor(0))) void selprof_end_process(void)
{
    if (!selprof_profile || !is_own_process())
        return;
    end_rest(running_context);
    step_meters(0, METERS_STOP | METERS_SKIP_COUNTER);
    port_lock();
    if (selprof_thread)
        name_thread(selprof_thread);
    selprof_update_clock_rate(selprof_profile);
    selprof_profile->latest = port_clock();
    selprof_profile->flags |= SELPROF_PROFILE_EXITED;
    /* Valgrind's search for leaks would take a fault on each word past the file's end. */
    if (!runs_on_valgrind())
        selprof_trim_file();
    port_unlock();
}
