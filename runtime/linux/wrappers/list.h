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
#define EXITING(X) X(_exit) X(_Exit)
#define WRAPPED(X) SETTING_JUMPS(X) JUMPING(X) CHANGING_THE_PROCESS(X) EXITING(X) X(swapcontext) \
    X(setcontext) VFORKING(X) X(clone) X(syscall) FORKING_WITHOUT_HANDLERS(X) X(prctl) X(pthread_setname_np)
/* clang-format on */

#ifdef SELPROF_SHARED
#define WRAPPER(name) name
#else
#define WRAPPER(name) __wrap_##name
#endif

#endif
