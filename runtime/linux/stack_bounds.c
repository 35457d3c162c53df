/* Where the calling thread's stacks lie. */
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/resource.h>

#include "runtime/linux/system.h"

#define LARGEST_STACK ((uintptr_t)1 << (sizeof(void *) == 8 ? 36 : 29))

/* glibc's descriptor of a thread lies within the thread's stack, and holds that stack's address
 * and size side by side. pthread_getattr_np would tell the same, but calls malloc. */
static struct address_range stack_in_descriptor(void)
{
    enum { SMALLEST_STACK = 16384 };
    const uintptr_t *words = at_address((uintptr_t)LIBC(pthread_self, 0, 0));
    for (int i = 0; i + 1 < WORDS_IN_EVERY_DESCRIPTOR; i++) {
        struct address_range stack = {words[i], words[i + 1]};
        uintptr_t below = (uintptr_t)words - stack.low;
        if (stack.low && stack.low < (uintptr_t)words && below < stack.size &&
            below >= SMALLEST_STACK / 2 && stack.size - below <= below &&
            stack.size <= LARGEST_STACK)
            return stack;
    }
    return (struct address_range){0};
}

/* The kernel puts the random bytes above the first frame. */
static struct address_range stack_of_main_thread(void)
{
    struct rlimit64 limit = {RLIM64_INFINITY, RLIM64_INFINITY};
    KERNEL(prlimit64, 0, RLIMIT_STACK, NULL, &limit);
    uintptr_t top = LIBC(getauxval, AT_RANDOM, 0);
    uintptr_t size = limit.rlim_cur < LARGEST_STACK ? limit.rlim_cur : LARGEST_STACK;
    size = size < top / 2 ? size : top / 2;
    return (struct address_range){top - size, size};
}

/* The first thread's descriptor has no stack, though other words in it may look like one. After a
 * fork, any thread may have the process's number. */
struct address_range port_thread_stack(void)
{
    bool has_own_number = KERNEL(gettid) == KERNEL(getpid);
    struct address_range first =
        has_own_number ? stack_of_main_thread() : (struct address_range){0, UINTPTR_MAX};
    bool is_first = has_own_number && (!(selprof_profile->flags & SELPROF_PROFILE_FORKED) ||
                                       (uintptr_t)&first - first.low < first.size);
    struct address_range stack = is_first ? first : stack_in_descriptor();
    return stack.size ? stack : first;
}

bool port_is_on_signal_stack(void)
{
    stack_t stack = {0};
    KERNEL(sigaltstack, NULL, &stack);
    return stack.ss_flags & SS_ONSTACK;
}
