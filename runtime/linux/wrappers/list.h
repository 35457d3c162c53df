/* The functions of libc that the runtime stands in front of, in C and in assembly. The shared
 * library defines their names. A static link has no order of look-up, and uses --wrap. */
#ifndef SELPROF_RUNTIME_LINUX_WRAPPERS_LIST_H
#define SELPROF_RUNTIME_LINUX_WRAPPERS_LIST_H

#include <features.h>

/* clang-format off */
#if __GLIBC_PREREQ(2, 34)
#define FORKING_WITHOUT_HANDLERS(X) X(_Fork)
#else
#define FORKING_WITHOUT_HANDLERS(X)
#endif
/* What returns twice takes a sibling call or assembly. Without a wrapper, only the probes in the
 * function that is returned to see it. */
#ifdef SELPROF_WITHOUT_SIBLING_CALLS
#define SETTING_JUMPS(X)
#else
#define SETTING_JUMPS(X) X(setjmp) X(_setjmp) X(__sigsetjmp)
#endif
#ifdef SELPROF_WITHOUT_ASSEMBLY
#define VFORKING(X)
#else
#define VFORKING(X) X(vfork)
#endif
#define JUMPING(X) X(longjmp) X(_longjmp) X(siglongjmp) X(__longjmp_chk)
#define CHANGING_THE_PROCESS(X) X(setuid) X(seteuid) X(setreuid) X(setresuid) X(setgid) X(setegid) \
    X(setregid) X(setresgid) X(setgroups) X(capset) X(chroot) X(unshare) X(setns)
#if __GLIBC_PREREQ(2, 34)
#define CLOSING(X) X(close) X(close_range) X(closefrom)
#else
#define CLOSING(X) X(close)
#endif
#define DUPLICATING(X) X(dup2) X(dup3)
/* A static program may have a prlimit of its own, and libc's prlimit64 would draw in a second. */
#ifdef SELPROF_SHARED
#define LIMITING(X) X(setrlimit) X(setrlimit64) X(prlimit) X(prlimit64)
#else
#define LIMITING(X) X(setrlimit) X(setrlimit64)
#endif
#define EXITING(X) X(_exit) X(_Exit)
#if __GLIBC_PREREQ(2, 35)
#define NEWER_WAITING(X) X(epoll_pwait2)
#else
#define NEWER_WAITING(X)
#endif
#define SETTING_HANDLERS(X) X(signal) X(sysv_signal) X(__sysv_signal)
#define SIGNALLING(X) X(sigaction) SETTING_HANDLERS(X) X(sigprocmask) X(pthread_sigmask) \
    X(sigsuspend) X(ppoll) X(__ppoll_chk) X(epoll_pwait) NEWER_WAITING(X) X(pselect)
#define WRAPPED(X) SIGNALLING(X) SETTING_JUMPS(X) JUMPING(X) CHANGING_THE_PROCESS(X) EXITING(X) \
    CLOSING(X) DUPLICATING(X) LIMITING(X) X(setfsuid) X(swapcontext) \
    X(setcontext) VFORKING(X) X(clone) X(syscall) FORKING_WITHOUT_HANDLERS(X) X(prctl) X(pthread_setname_np)
/* clang-format on */

#ifdef SELPROF_SHARED
#define WRAPPER(name) name
#else
#define WRAPPER(name) __wrap_##name
#endif

#endif
