/* The beginning and end of the process, and forks. */

#include <pthread.h>
#include <sys/mman.h>

#include "runtime/hosted/meters.h"
#include "runtime/hosted/stacks.h"
#include "runtime/hosted/throttle.h"
#include "runtime/hosted/waits.h"
#include "runtime/linux/children.h"
#include "runtime/linux/system.h"

static PORT_PER_THREAD struct {
    struct fork_snapshot *snapshot; /* NULL without a profile */
    size_t size;
    selprof_offset entry;
    uint32_t depth; /* a static fork runs the handlers, and then the wrapped _Fork */
    uint64_t signal_mask;
} forking;

/* The snapshot is taken now: after the fork the parent goes on changing its profile. */
void selprof_before_fork(void)
{
    uint64_t signal_mask = selprof_block_signals();
    if (forking.depth++)
        return;
    forking.signal_mask = signal_mask;
    forking.snapshot = NULL;
    port_lock();
    if (selprof_profile) {
        uint64_t cpu_ns = selprof_own_cpu_ns();
        selprof_attach_thread();
        forking.size = selprof_fork_snapshot_size();
        long memory = KERNEL(mmap, NULL, forking.size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (!has_failed(memory)) {
            forking.snapshot = at_address(memory);
            /* A handler runs with its signal blocked. */
            selprof_take_fork_snapshot(forking.snapshot, signal_mask != 0);
            forking.entry = selprof_choose_child_entry(forking.snapshot);
        }
        selprof_note_upkeep(cpu_ns);
    }
    port_unlock();
}

void selprof_after_fork_in_parent(void)
{
    if (--forking.depth)
        return;
    if (forking.snapshot)
        KERNEL(munmap, forking.snapshot, forking.size);
    selprof_restore_signals(forking.signal_mask);
}

void selprof_after_fork_in_child(void)
{
    selprof_reset_lock();
    selprof_forget_sampler();
    if (forking.snapshot && forking.depth == 1) {
        uint64_t cpu_ns = selprof_own_cpu_ns();
        bool needs_sampler = selprof_start_child_profile(forking.snapshot, forking.entry);
        selprof_remap_stacks();
        selprof_begin_process_cpu(0);
        if (needs_sampler)
            port_start_sampler();
        selprof_note_upkeep(cpu_ns);
        step_meters(0, METERS_RESUME | METERS_SKIP_COUNTER);
    }
    selprof_after_fork_in_parent();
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
    selprof_retire_children();
    selprof_trim_file();
    selprof_note_upkeep(cpu_ns);
    selprof_note_process_cpu();
    port_unlock();
}
