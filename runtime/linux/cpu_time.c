/* Processor time: that of the threads and the process, and the runtime's own part of it. */
#include <errno.h>
#include <time.h>

#include "runtime/linux/system.h"

/* The thread whose clock the sampler is reading. */
static uint32_t peeked;

uint64_t port_thread_cpu_ns(const struct thread *thread)
{
    /* The kernel's number for the scheduler's clock of one thread. In the child of a vfork, which
     * borrows the thread's record, that clock cannot be read. */
    enum { OF_THREAD = 6, FLAG_BITS = 3 };
    struct timespec time = {0};
    long error =
        KERNEL(clock_gettime, (int)(~thread->recorded.tid << FLAG_BITS | OF_THREAD), &time);
    if (error == -ENOSYS || error == -EPERM)
        set_profile_flag(SELPROF_PROFILE_LACKS_RUNNING);
    return error ? 0 : ns_of(time) + 1;
}

/* On some machines no call of the sampler's may fail, as one about an ended thread would. */
uint64_t port_peek_at_cpu_ns(const struct thread *thread)
{
    __atomic_store_n(&peeked, thread->recorded.tid, __ATOMIC_SEQ_CST);
    bool is_safe = __atomic_load_n(&thread->handle, __ATOMIC_SEQ_CST) &&
                   (PORT_HAS_INLINE_PROBES || selprof_sees_threads_end()) &&
                   !(selprof_profile->flags & SELPROF_PROFILE_LACKS_RUNNING);
    uint64_t cpu_ns = is_safe ? port_thread_cpu_ns(thread) : 0;
    __atomic_store_n(&peeked, 0, __ATOMIC_RELEASE);
    return cpu_ns;
}

uint32_t port_processor(void)
{
    uint32_t number = 0;
    KERNEL(getcpu, &number, NULL, NULL);
    return number;
}

void selprof_forget_handle(struct thread *thread)
{
    __atomic_store_n(&thread->handle, 0, __ATOMIC_SEQ_CST);
    const struct timespec nap = {0, 10000};
    while (!PORT_HAS_INLINE_PROBES &&
           __atomic_load_n(&peeked, __ATOMIC_SEQ_CST) == thread->recorded.tid)
        KERNEL(clock_nanosleep, CLOCK_MONOTONIC, 0, &nap, NULL);
}

void selprof_begin_process_cpu(uint64_t earlier_ns)
{
    peeked = 0;
    selprof_profile->cpu_offset_ns = selprof_profile->cpu_ns - earlier_ns;
}

uint64_t port_process_cpu_ns(void)
{
    return selprof_kernel_ns(CLOCK_PROCESS_CPUTIME_ID);
}

void selprof_note_process_cpu(void)
{
    uint64_t cpu_ns = port_process_cpu_ns();
    if (cpu_ns)
        selprof_profile->cpu_ns = cpu_ns + selprof_profile->cpu_offset_ns;
}

uint64_t selprof_own_cpu_ns(void)
{
    return selprof_kernel_ns(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t selprof_note_upkeep(uint64_t since_cpu_ns)
{
    uint64_t cpu_ns = selprof_own_cpu_ns();
    if (selprof_profile && cpu_ns > since_cpu_ns)
        __atomic_fetch_add(&selprof_profile->upkeep_ns, cpu_ns - since_cpu_ns, __ATOMIC_RELAXED);
    return cpu_ns;
}
