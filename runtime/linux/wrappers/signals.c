/* Hiding the runtime's handler of SIGBUS, and keeping that signal unblocked. Without the handler,
 * each of these only goes on to libc. */
#include "runtime/linux/bus_errors.h"
#include "runtime/linux/wrappers/wrapper.h"

/* Gives NULL for NULL. */
static long real_set(long given, sigset_t *copy)
{
    if (!given)
        return 0;
    *copy = (sigset_t){0};
    *mask_in(copy) = selprof_real_mask(*mask_in(at_address(given)));
    return (long)copy;
}

static void make_apparent(sigset_t *set)
{
    *mask_in(set) = selprof_apparent_mask(*mask_in(set));
}

static __attribute__((noinline)) long change_action(int number, const struct sigaction *wanted,
                                                    struct sigaction *old)
{
    if (number == SIGBUS) {
        selprof_exchange_bus_action(wanted, old);
        return 0;
    }
    struct sigaction copy;
    if (wanted) {
        copy = *wanted;
        real_set((long)&wanted->sa_mask, &copy.sa_mask);
    }
    long result = REAL(sigaction)(number, wanted ? (long)&copy : 0, (long)old);
    if (!(int)result && old)
        make_apparent(&old->sa_mask);
    return result;
}

DEFINE(sigaction)
{
    if (selprof_catches_bus_errors)
        return change_action((int)first, at_address(second), at_address(third));
    return REAL(sigaction)(first, second, third);
}

static __attribute__((noinline)) long set_bus_handler(long handler, bool is_for_once)
{
    struct sigaction action = {.sa_handler = (sighandler_t)at_address(handler),
                               .sa_flags = is_for_once ? SA_RESETHAND | SA_NODEFER : SA_RESTART};
    selprof_exchange_bus_action(&action, &action);
    return (long)action.sa_handler;
}

#define DEFINE_SETTING_HANDLER(name)                                                       \
    DEFINE(name)                                                                           \
    {                                                                                      \
        if (selprof_catches_bus_errors && (int)first == SIGBUS && second != (long)SIG_ERR) \
            return set_bus_handler(second, INDEX_OF_##name != INDEX_OF_signal);            \
        return REAL(name)(first, second, third);                                           \
    }
SETTING_HANDLERS(DEFINE_SETTING_HANDLER)

static __attribute__((noinline)) long change_mask(wrapped *function, int how, long given, long old)
{
    sigset_t copy;
    long set = real_set(given, &copy);
    /* It is truly blocked while one is pending. */
    if (set && how == SIG_UNBLOCK)
        *mask_in(&copy) |= *mask_in(at_address(given)) & SIGNAL_BIT(SIGBUS);
    long result = function(how, set, old);
    if (!(int)result && old)
        make_apparent(at_address(old));
    return result;
}

#define DEFINE_MASKING(name)                                           \
    DEFINE(name)                                                       \
    {                                                                  \
        if (selprof_catches_bus_errors)                                \
            return change_mask(REAL(name), (int)first, second, third); \
        return REAL(name)(first, second, third);                       \
    }
DEFINE_MASKING(sigprocmask)
#if __GLIBC_PREREQ(2, 32)
DEFINE_MASKING(pthread_sigmask)
#else
/* The real one is in libpthread, where rebind.c does not look. */
DEFINE(pthread_sigmask)
{
    int saved = errno;
    int error = (int)wrapper_of_sigprocmask(first, second, third) ? errno : 0;
    errno = saved;
    return error;
}
#endif

/* These wait with a mask, under which handlers then run. */
#define DEFINE_WAITING(name, parameters, ...)                            \
    typedef long name##_type parameters;                                 \
    DECLARE(name##_type, name);                                          \
    static __attribute__((noinline)) long name##_unblocked parameters    \
    {                                                                    \
        sigset_t copy;                                                   \
        mask = real_set(mask, &copy);                                    \
        return ((name##_type *)(void (*)(void))REAL(name))(__VA_ARGS__); \
    }                                                                    \
    long wrapper_of_##name parameters                                    \
    {                                                                    \
        if (selprof_catches_bus_errors)                                  \
            return name##_unblocked(__VA_ARGS__);                        \
        return ((name##_type *)(void (*)(void))REAL(name))(__VA_ARGS__); \
    }
DEFINE_WAITING(sigsuspend, (long mask), mask)
DEFINE_WAITING(ppoll, (long a, long b, long c, long mask), a, b, c, mask)
DEFINE_WAITING(__ppoll_chk, (long a, long b, long c, long mask, long e), a, b, c, mask, e)
DEFINE_WAITING(epoll_pwait, (long a, long b, long c, long d, long mask), a, b, c, d, mask)
#if __GLIBC_PREREQ(2, 35)
DEFINE_WAITING(epoll_pwait2, (long a, long b, long c, long d, long mask), a, b, c, d, mask)
#endif
DEFINE_WAITING(pselect, (long a, long b, long c, long d, long e, long mask), a, b, c, d, e, mask)
