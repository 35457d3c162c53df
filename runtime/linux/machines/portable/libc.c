/* Reaching the kernel through libc, without a trace in errno.
 *
 * The raw thread has no storage of its own. It points at that of the thread that started it,
 * whose errno is in use and which may end first. So it must neither read errno nor fail a call,
 * but for its first steps, through which that thread waits. */
#include <errno.h>
#include <link.h>
#include <linux/futex.h>

#include "runtime/linux/system.h"

typedef long system_call(long number, ...);

/* glibc's second name for clone, which has no wrapper. */
int __clone(int (*function)(void *), void *stack_top, int flags, void *argument, ...);

static struct {
    uintptr_t stack_top;
    uint32_t has_slept;
} raw_thread;

static bool is_raw_thread(void)
{
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    return frame < raw_thread.stack_top && raw_thread.stack_top - frame < RAW_STACK_SIZE;
}

#ifdef SELPROF_SHARED
static system_call *find_syscall(void)
{
    return (system_call *)selprof_libc_syscall();
}

static int find_own_storage(struct dl_phdr_info *object, size_t size, void *storage)
{
    (void)size;
    extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));
    *(void **)storage = object->dlpi_tls_data;
    return object->dlpi_addr == (uintptr_t)&__ehdr_start;
}

/* A thread has storage that it never touched only if that is static. The answer is kept, as asking
 * takes the loader's lock. */
intptr_t selprof_find_static_tls(void)
{
    static bool has_asked;
    static intptr_t offset;
    if (!has_asked) {
        has_asked = true;
        char *storage = NULL;
        if (dl_iterate_phdr(find_own_storage, &storage) && storage)
            offset = storage - port_thread_pointer();
    }
    return offset;
}
#else
/* A link by hand wraps nothing. */
system_call syscall, __real_syscall __attribute__((weak));

static system_call *find_syscall(void)
{
    return __real_syscall ? __real_syscall : syscall;
}
#endif

long selprof_kernel_call(long number, long a, long b, long c, long d, long e, long f)
{
    static system_call *call;
    if (call && is_raw_thread())
        return call(number, a, b, c, d, e, f);
    int kept_errno = errno;
    if (!call)
        call = find_syscall();
    long result = call(number, a, b, c, d, e, f);
    result = result == -1 ? -errno : result;
    errno = kept_errno;
    return result;
}

uint64_t selprof_call_libc(void (*function)(void), long first, long second)
{
    return ((uint64_t(*)(long, long))function)(first, second);
}

bool selprof_can_trust_cycles(void)
{
    return false;
}

uint32_t selprof_seccomp_architecture(void)
{
    extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));
    return __ehdr_start.e_machine | __AUDIT_ARCH_LE | (sizeof(long) == 8 ? __AUDIT_ARCH_64BIT : 0);
}

/* On i686 and PowerPC, libc looks in the thread's storage for its way into the kernel. Only the
 * first thread's is sure to last, so others lend theirs only where libc is known not to look. */
bool selprof_may_clone(void)
{
#if defined __arm__ || defined __riscv
    return true;
#else
    return KERNEL(gettid) == KERNEL(getpid);
#endif
}

long selprof_clone(unsigned long flags, void *stack_top, uint32_t *tid, void (*function)(void))
{
    int kept_errno = errno;
    raw_thread.stack_top = (uintptr_t)stack_top;
    raw_thread.has_slept = false;
    long result = __clone((int (*)(void *))function, stack_top, (int)flags, NULL, tid, NULL, tid);
    while (result > 0 && !__atomic_load_n(&raw_thread.has_slept, __ATOMIC_ACQUIRE))
        KERNEL(futex, &raw_thread.has_slept, FUTEX_WAIT_PRIVATE, false, NULL);
    errno = kept_errno;
    return result;
}

/* A wait on the word would end in ETIMEDOUT. */
void selprof_sleep(const uint32_t *word, const struct timespec *time)
{
    (void)word;
    if (!raw_thread.has_slept) {
        __atomic_store_n(&raw_thread.has_slept, true, __ATOMIC_RELEASE);
        KERNEL(futex, &raw_thread.has_slept, FUTEX_WAKE_PRIVATE, 1);
    }
    KERNEL(clock_nanosleep, CLOCK_MONOTONIC, 0, time, NULL);
}

bool selprof_may_sleep(void)
{
    return IS_ALLOWED(clock_nanosleep, CLOCK_MONOTONIC);
}
