/* The sampler: a raw kernel thread. So it ends with the process or at an exec, and no wait sees
 * it. libc does not know of it, keeps its single-thread shortcuts, and allocates nothing for it.
 * It has all signals blocked, and has no thread-local storage of its own. */
#include <errno.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/futex.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <time.h>

#include "runtime/hosted/sample.h"
#include "runtime/hosted/throttle.h"
#include "runtime/linux/system.h"

enum {
    SHORTEST_GAP_NS = 200000,
    LONGEST_GAP_NS = 1000000,
    SAMPLES_WANTED = 500, /* the gap widens once a run has had this many */
    SLEEP_PER_WORK = 50,  /* with very many contexts, it widens further */
    SLICE_NS = 100000
};

static struct {
    uint32_t tid;    /* the kernel clears it when the thread has ended */
    uint32_t pauses; /* it does not run while there are any */
    bool is_wanted, has_failed;
    uint64_t first, previous;
    _Alignas(16) char stack[RAW_STACK_SIZE];
} sampler;

static uint64_t in_ns(uint64_t ticks)
{
    const uint64_t one = UINT64_C(1) << SELPROF_FRACTION_BITS;
    uint64_t rate = selprof_profile->ns_per_tick;
    return ticks / one * rate + ticks % one * rate / one;
}

static bool has_privileges(void)
{
    struct __user_cap_header_struct request = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct held[2] = {0};
    uint32_t users[3] = {0};
    uint32_t groups[3] = {0};
    KERNEL(capget, &request, held);
    KERNEL(getresuid, &users[0], &users[1], &users[2]);
    KERNEL(getresgid, &groups[0], &groups[1], &groups[2]);
    return held[0].permitted || held[1].permitted || !users[0] || users[0] != users[2] ||
           groups[0] != groups[2];
}

/* A program can drop privileges by ways that the runtime does not see. This thread shares its
 * memory, so it gives up every system call through which its own could be used. */
static void confine(void)
{
#define ALLOW(name)                                        \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SECCOMP_ARCHITECTURE, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        ALLOW(futex),
        ALLOW(clock_nanosleep),
        ALLOW(restart_syscall),
        ALLOW(clock_gettime),
        ALLOW(exit),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)};
    const struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    KERNEL(prctl, PR_SET_NO_NEW_PRIVS, 1);
    KERNEL(prctl, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

/* With a short slice it runs when it wakes, and not when the program next blocks, which would
 * favour the functions that block. */
static void ask_for_short_slices(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes = {0};
    if (KERNEL(sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 &&
        attributes.policy == SCHED_OTHER) {
        attributes.runtime = SLICE_NS;
        KERNEL(sched_setattr, 0, &attributes, 0);
    }
}

static uint64_t mean_gap_ns(uint64_t now, uint64_t work_ns)
{
    uint64_t gap = in_ns(now - sampler.first) / SAMPLES_WANTED;
    gap = gap < SHORTEST_GAP_NS ? SHORTEST_GAP_NS : gap > LONGEST_GAP_NS ? LONGEST_GAP_NS : gap;
    return work_ns * SLEEP_PER_WORK > gap ? work_ns * SLEEP_PER_WORK : gap;
}

/* When no processor is idle, this much is taken from the program. */
static void note_own_share(uint64_t elapsed_ns)
{
    struct timespec used = {0};
    KERNEL(clock_gettime, CLOCK_THREAD_CPUTIME_ID, &used);
    uint64_t share = ns_of(used) * 1024 / (elapsed_ns + 1);
    selprof_profile->sampler_share = (share < 1024 ? share : 1024) << (SELPROF_FRACTION_BITS - 10);
}

static void run_sampler(void)
{
    KERNEL(prctl, PR_SET_NAME, "selprof");
    ask_for_short_slices();
    if (has_privileges())
        confine();
    uint32_t random = (uint32_t)sampler.previous | 1;
    uint64_t began = sampler.previous;
    uint64_t work_ns = 0;
    for (uint64_t count = 1; !__atomic_load_n(&sampler.pauses, __ATOMIC_ACQUIRE); count++) {
        /* Anywhere from none to twice the mean, so that no period of the program's can match. */
        uint64_t ns = mean_gap_ns(sampler.previous, work_ns) * (next_random(&random) >> 16) >> 15;
        const struct timespec gap_time = {(time_t)(ns / BILLION), (long)(ns % BILLION)};
        selprof_sleep(&sampler.pauses, &gap_time);

        uint64_t now = port_clock();
        uint64_t weight = now > sampler.previous ? now - sampler.previous : 0;
        selprof_sample(now, weight);
        sampler.previous = now;
        uint64_t gap = selprof_profile->sample_gap;
        selprof_profile->sample_gap = gap ? (gap * 15 + weight) / 16 : weight;
        /* It falls at once and rises slowly: being preempted is not work. */
        uint64_t spent_ns = in_ns(port_clock() - now);
        uint64_t most_ns = work_ns + work_ns / 4 + 100;
        work_ns = spent_ns < most_ns ? spent_ns : most_ns;
        if ((count & (count - 1)) == 0 || count % 128 == 0) {
            selprof_update_clock_rate(selprof_profile);
            note_own_share(in_ns(now - began));
        }
    }
    KERNEL(exit, 0);
}

static bool launch(void)
{
    unsigned long flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                          CLONE_SYSVSEM | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
    /* Valgrind runs one thread at a time, and dies in a confined one. */
    sampler.has_failed =
        runs_on_valgrind() || !selprof_may_clone() ||
        selprof_clone(flags, sampler.stack + sizeof sampler.stack, &sampler.tid, run_sampler) < 0;
    return !sampler.has_failed;
}

bool port_start_sampler(void)
{
    if (!sampler.is_wanted && !sampler.has_failed && !sampler.pauses && is_own_process() &&
        selprof_may_clone()) {
        sampler.first = sampler.previous = port_clock();
        sampler.is_wanted = launch();
    }
    return sampler.is_wanted && !sampler.has_failed;
}

void selprof_pause_sampler(void)
{
    port_lock();
    if (!selprof_profile || is_own_process()) {
        __atomic_fetch_add(&sampler.pauses, 1, __ATOMIC_RELEASE);
        uint32_t tid = sampler.tid;
        KERNEL(futex, &sampler.pauses, FUTEX_WAKE_PRIVATE, 1);
        while (__atomic_load_n(&sampler.tid, __ATOMIC_ACQUIRE))
            KERNEL(futex, &sampler.tid, FUTEX_WAIT, tid, NULL);
        /* The number is cleared a moment before the thread leaves the process. */
        for (long pid = KERNEL(getpid); tid && KERNEL(tgkill, pid, tid, 0) == 0;)
            KERNEL(sched_yield);
    }
    port_unlock();
}

void selprof_resume_sampler(void)
{
    port_lock();
    if ((!selprof_profile || is_own_process()) && sampler.pauses && --sampler.pauses == 0 &&
        sampler.is_wanted && !launch())
        selprof_stop_throttling();
    port_unlock();
}

void selprof_forget_sampler(void)
{
    sampler.tid = sampler.pauses = 0;
    sampler.is_wanted = sampler.has_failed = false;
}
