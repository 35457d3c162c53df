/* The first steps of the raw threads, which set them apart from the program. */
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "runtime/linux/bus_errors.h"

enum { IN_OWN_TABLE = 2 };

enum { SLICE_NS = 100000 };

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

/* A program can drop privileges in assembly, where no wrapper sees it. This thread shares its
 * memory, so it gives up every system call through which its own could be used. */
static void confine(bool has_own_descriptors, bool patches)
{
#define ALLOW(name)                                        \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##name, 0, 1), \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define ALLOW_IF(condition, name)                                                   \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (condition) ? SYS_##name : SYS_exit, 0, 1), \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
    bool catches = selprof_catches_bus_errors;
    uint32_t tid = catches ? KERNEL(gettid) : 0;
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SECCOMP_ARCHITECTURE, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)), ALLOW(futex),
        ALLOW(clock_nanosleep), ALLOW(restart_syscall), ALLOW(clock_gettime), ALLOW(getcpu),
        ALLOW(exit), ALLOW_IF(has_own_descriptors, pread64), ALLOW_IF(patches, read),
        ALLOW_IF(patches, write), ALLOW_IF(patches, lseek), ALLOW_IF(patches, mmap),
        ALLOW_IF(patches, munmap), ALLOW_IF(patches || catches, mprotect),
        ALLOW_IF(patches, membarrier), ALLOW_IF(catches, mremap), ALLOW_IF(catches, munlock),
        ALLOW_IF(catches, gettid), ALLOW_IF(catches, rt_sigreturn),
        /* Only to its own process. */
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, catches ? SYS_rt_sigqueueinfo : SYS_exit, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, tid, 3, 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_madvise, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MADV_DONTNEED, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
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

/* On the same processor and at the same priority, it would run only while that thread is blocked.
 */
void selprof_place_sampler(long tid)
{
    enum { WORDS = 16 };
    long policy = KERNEL(sched_getscheduler, 0) & ~SCHED_RESET_ON_FORK;
    if (policy != SCHED_FIFO && policy != SCHED_RR)
        return;
    KERNEL(sched_setscheduler, tid, SCHED_OTHER, &(struct sched_param){0});
    uint64_t others[WORDS] = {0};
    if (KERNEL(sched_getaffinity, 0, sizeof others, others) < 0)
        return;
    for (int i = 0; i < WORDS; i++)
        others[i] = ~others[i];
    KERNEL(sched_setaffinity, tid, sizeof others, others); /* this fails if there are none */
}

bool selprof_take_own_descriptors(void)
{
    KERNEL(prctl, PR_SET_NAME, "selprof");
    return !KERNEL(close_range, 0, ~0U, IN_OWN_TABLE);
}

static long finish_detaching(bool has_own_descriptors, bool patches)
{
    long state_file = has_own_descriptors && IS_ALLOWED(pread64)
                          ? KERNEL(openat, AT_FDCWD, "/proc/self/stat", O_RDONLY | O_CLOEXEC)
                          : -1;
    if (has_privileges())
        confine(has_own_descriptors, patches);
    return state_file;
}

long selprof_detach_sampler(void)
{
    KERNEL(prctl, PR_SET_TIMERSLACK, 1);
    ask_for_short_slices();
    return finish_detaching(selprof_take_own_descriptors(), false);
}

long selprof_detach_listener(void)
{
    return finish_detaching(true, true);
}
