/* Seeing jumps, switches and changes of privilege, also those made by code without probes. */
#include "runtime/linux/wrappers.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/sched.h>
#include <setjmp.h>

#include "runtime/hosted/jumps.h"
#include "runtime/linux/system.h"

/* Every wrapped function but clone and syscall takes at most three integers or pointers. */
typedef long wrapped(long, long, long);

/* Weak, to give way to a program that wraps the function itself. */
#define DECLARE(type, name)        \
    EXPORTED __attribute__((weak)) \
    type wrapper_of_##name __asm__(SELPROF_EXPAND_AND_QUOTE(WRAPPER(name)))
#define DEFINE(name)        \
    DECLARE(wrapped, name); \
    long wrapper_of_##name(long first, long second, long third)

#define AS_INDEX(name) INDEX_OF_##name,
enum { WRAPPED(AS_INDEX) WRAPPED_COUNT };
#define REAL(name) real(INDEX_OF_##name)

#ifdef SELPROF_SHARED
/* All at once, since a later first use may be in a signal handler. */
static wrapped *real(int index)
{
#define AS_NAME(name) #name "\0"
    static wrapped *functions[WRAPPED_COUNT];
    if (!__atomic_load_n(&functions[index], __ATOMIC_RELAXED)) {
        const char *name = WRAPPED(AS_NAME);
        for (int i = 0; i < WRAPPED_COUNT; i++) {
            __atomic_store_n(&functions[i], (wrapped *)dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
            while (*name++)
                continue;
        }
    }
    return functions[index];
}

static bool is_own(wrapped *function)
{
    extern __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];
    return (uintptr_t)function > (uintptr_t)__ehdr_start &&
           (uintptr_t)function < (uintptr_t)__etext;
}

/* Where libc comes first in the order of look-up, no wrapper is ever called; and a look-up of the
 * next definition would fail, and call malloc. */
static bool comes_before_libc(void)
{
    return is_own((wrapped *)dlsym(RTLD_DEFAULT, "_Exit"));
}

__attribute__((constructor)) static void find_real_functions(void)
{
    if (comes_before_libc())
        real(0);
}

void (*selprof_libc_syscall(void))(void)
{
    wrapped *first = (wrapped *)dlsym(RTLD_DEFAULT, "syscall");
    return (void (*)(void))(is_own(first) || comes_before_libc() ? REAL(syscall) : first);
}
#else
#define AS_DECLARATION(name) wrapped __real_##name;
WRAPPED(AS_DECLARATION)

static wrapped *real(int index)
{
#define AS_REAL(name) __real_##name,
    static wrapped *const functions[] = {WRAPPED(AS_REAL)};
    return functions[index];
}
#endif

/* A checkpoint lies in a jmp_buf's signal mask, of which the kernel fills only the start. */
struct stored_checkpoint {
    uint64_t checkpoint;
    uint32_t checksum;
} __attribute__((packed));

/* Without a mask the buffer may be that of pthread_cleanup_push, which ends soon after. */
static struct stored_checkpoint *checkpoint_in(long buffer, bool has_mask)
{
    enum { PAST_THE_MASK = 32 };
    char *mask = (char *)&((struct __jmp_buf_tag *)at_address(buffer))->__saved_mask;
    return (struct stored_checkpoint *)(has_mask ? mask + PAST_THE_MASK : mask);
}

/* Tells a checkpoint from what lies in a buffer that was set unseen. */
static uint32_t checksum_of(uint64_t checkpoint)
{
    return ((checkpoint + 1) * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

static __attribute__((noinline, unused)) wrapped *before_setting(int index, long buffer,
                                                                 bool has_mask)
{
    struct stored_checkpoint *stored = checkpoint_in(buffer, has_mask);
    stored->checkpoint = SELPROF_SYMBOL(checkpoint)();
    stored->checksum = checksum_of(stored->checkpoint);
    return real(index);
}

/* The call must be a sibling call, which leaves no frame for the second return to miss. */
#define DEFINE_SETTING(name)                                                           \
    DEFINE(name)                                                                       \
    {                                                                                  \
        bool has_mask = INDEX_OF_##name == INDEX_OF___sigsetjmp                        \
                            ? (int)second                                              \
                            : INDEX_OF_##name == INDEX_OF_setjmp;                      \
        return before_setting(INDEX_OF_##name, first, has_mask)(first, second, third); \
    }
SETTING_JUMPS(DEFINE_SETTING)

uint64_t selprof_before_vfork(void)
{
    return SELPROF_SYMBOL(checkpoint)();
}

static long with_errno(long result)
{
    if (!has_failed(result))
        return result;
    errno = (int)-result;
    return -1;
}

int selprof_after_vfork(uint64_t checkpoint, int result)
{
    SELPROF_SYMBOL(rewind)(checkpoint);
    return (int)with_errno(result);
}

static long after_fork(long child)
{
    if ((int)child == 0)
        selprof_after_fork_in_child();
    else
        selprof_after_fork_in_parent();
    return child;
}

#define DEFINE_FORKING(name)                               \
    DEFINE(name)                                           \
    {                                                      \
        wrapped *function = REAL(name);                    \
        selprof_before_fork();                             \
        return after_fork(function(first, second, third)); \
    }
FORKING_WITHOUT_HANDLERS(DEFINE_FORKING)

/* Without these flags, clone is a fork that runs no handlers. */
#define NOT_A_FORK (CLONE_VM | CLONE_SETTLS)

struct clone_start {
    int (*function)(void *);
    void *argument;
};

static int run_clone(void *pointer)
{
    const struct clone_start *start = pointer;
    selprof_after_fork_in_child();
    int status = start->function(start->argument);
    /* libc will end this thread only, and the sampler would keep the process alive. */
    selprof_pause_sampler();
    selprof_end_process();
    return status;
}

typedef int cloning(int (*)(void *), void *, int, void *, void *, void *, void *);
DECLARE(cloning, clone);

int wrapper_of_clone(int (*function)(void *), void *stack, int flags, void *argument,
                     void *parent_tid, void *storage, void *child_tid)
{
    cloning *clone = (cloning *)(void (*)(void))REAL(clone);
    struct clone_start start = {function, argument};
    bool forks = function && !(flags & NOT_A_FORK);
    if (forks)
        selprof_before_fork();
    int child = clone(forks ? run_clone : function, stack, flags, forks ? &start : argument,
                      parent_tid, storage, child_tid);
    if (forks)
        selprof_after_fork_in_parent();
    return child;
}

typedef long system_call(long, long, long, long, long, long, long);
DECLARE(system_call, syscall);

/* Sandboxes and container tools fork this way. Neither this nor clone may end in a tail call,
 * which would write to the stack slot of a seventh argument that the caller need not have passed.
 */
long wrapper_of_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    bool forks = number == SYS_clone && !(a & NOT_A_FORK) && !b;
#ifdef SYS_fork
    forks |= number == SYS_fork;
#endif
    if (forks)
        selprof_before_fork();
    long result = kernel_call(number, a, b, c, d, e, f);
    return with_errno(forks ? after_fork(result) : result);
}

static void before_jump(long buffer)
{
    const struct stored_checkpoint *stored =
        checkpoint_in(buffer, ((const struct __jmp_buf_tag *)at_address(buffer))->__mask_was_saved);
    if (stored->checksum == checksum_of(stored->checkpoint))
        SELPROF_SYMBOL(rewind)(stored->checkpoint);
}

#define DEFINE_JUMPING(name)                     \
    DEFINE(name)                                 \
    {                                            \
        before_jump(first);                      \
        return REAL(name)(first, second, third); \
    }
JUMPING(DEFINE_JUMPING)

static long without_sampler(int index, long first, long second, long third)
{
    selprof_pause_sampler();
    long result = real(index)(first, second, third);
    selprof_resume_sampler();
    return result;
}

#define DEFINE_CHANGING(name)                                          \
    DEFINE(name)                                                       \
    {                                                                  \
        return without_sampler(INDEX_OF_##name, first, second, third); \
    }
CHANGING_THE_PROCESS(DEFINE_CHANGING)

static long switch_context(int index, long first, long second, long third)
{
    wrapped *function = real(index);
    uint64_t checkpoint = selprof_switch_away(index == INDEX_OF_swapcontext);
    long result = function(first, second, third);
    selprof_switched_back(checkpoint);
    return result;
}

DEFINE(swapcontext)
{
    return switch_context(INDEX_OF_swapcontext, first, second, third);
}

DEFINE(setcontext)
{
    return switch_context(INDEX_OF_setcontext, first, second, third);
}

#define DEFINE_EXITING(name)                     \
    DEFINE(name)                                 \
    {                                            \
        selprof_end_process();                   \
        return REAL(name)(first, second, third); \
    }
EXITING(DEFINE_EXITING)
