#include "runtime/linux/raw_threads.h"

#include <linux/futex.h>
#include <sched.h>
#include <signal.h>

enum { NAP_NS = 10000, MAX_NAPS = 10000 };

static struct {
    uint32_t tid;      /* the kernel clears it when the thread has ended */
    uint32_t last_tid; /* of a thread that may not have left the process yet */
} threads[RAW_THREADS];

LARGE static _Alignas(16) char stacks[RAW_THREADS][RAW_STACK_SIZE];

bool selprof_is_running(enum raw_thread thread)
{
    return __atomic_load_n(&threads[thread].tid, __ATOMIC_ACQUIRE);
}

long selprof_launch(enum raw_thread thread, void (*function)(void))
{
    unsigned long flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                          CLONE_SYSVSEM | CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
    bool is_allowed = IS_ALLOWED(clone, flags) && IS_ALLOWED(exit) && selprof_may_sleep() &&
                      IS_ALLOWED(rt_sigprocmask, SIG_SETMASK);
    /* Valgrind runs one thread at a time, and dies in a confined one. */
    if (!is_allowed || runs_on_valgrind() || !selprof_may_clone())
        return 0;
    long tid =
        selprof_clone(flags, stacks[thread] + RAW_STACK_SIZE, &threads[thread].tid, function);
    if (tid <= 0)
        return 0;
    threads[thread].last_tid = tid;
    return tid;
}

/* The number is cleared a moment before the thread leaves the process. That of one which ended long
 * ago may be another's by now. */
void selprof_await_departure(enum raw_thread thread)
{
    for (uint32_t tid; (tid = __atomic_load_n(&threads[thread].tid, __ATOMIC_ACQUIRE));)
        KERNEL(futex, &threads[thread].tid, FUTEX_WAIT, tid, NULL);
    const struct timespec nap = {0, NAP_NS};
    long pid = threads[thread].last_tid ? KERNEL(getpid) : 0;
    for (int i = 0; i < MAX_NAPS && threads[thread].last_tid &&
                    KERNEL(tgkill, pid, threads[thread].last_tid, 0) == 0;
         i++)
        KERNEL(clock_nanosleep, CLOCK_MONOTONIC, 0, &nap, NULL);
    threads[thread].last_tid = 0;
}

void selprof_forget_raw_threads(void)
{
    for (enum raw_thread thread = 0; thread < RAW_THREADS; thread++)
        threads[thread].tid = threads[thread].last_tid = 0;
}

static unsigned count_running(void)
{
    return selprof_is_running(SAMPLER) + selprof_is_running(LISTENER);
}

bool selprof_is_last_thread(long state_file, int *status)
{
    /* Counted from the end of the program's name, which may hold anything. */
    enum { STATE = 1, THREADS = 18, WAIT_STATUS = 50 };
    char text[1024];
    unsigned own = count_running();
    long length = state_file < 0 ? 0 : KERNEL(pread64, state_file, text, sizeof text, 0, 0, 0);
    long start = length;
    while (start > 0 && text[start - 1] != ')')
        start--;
    bool has_ended = false;
    unsigned count = 0;
    unsigned wait_status = 0;
    for (int field = 0; start < length; start++) {
        unsigned digit = text[start] - '0';
        field += text[start] == ' ';
        has_ended |= field == STATE && text[start] == 'Z';
        if (digit <= 9 && field == THREADS)
            count = count * 10 + digit;
        if (digit <= 9 && field == WAIT_STATUS)
            wait_status = wait_status * 10 + digit;
    }
    *status = has_ended ? (int)(wait_status >> 8) : 0;
    /* A main thread that has ended still counts. */
    return has_ended && count <= 1 + own && own == count_running();
}
