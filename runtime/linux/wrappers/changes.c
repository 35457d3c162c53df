/* Seeing what changes or ends the process. Some of it fails in a process of several threads, or
 * changes only the threads that libc knows. The raw threads are ended before that, and are started
 * anew after it, as copies of the changed thread. */
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>

#include "runtime/linux/wrappers/wrapper.h"

/* Older headers lack it. The number is the same on all machines. */
enum { LANDLOCK_RESTRICT_SELF = 446 };

static void pause_raw_threads(void)
{
    selprof_pause_sampler();
    selprof_pause_listener();
}

static void resume_raw_threads(void)
{
    selprof_resume_listener();
    selprof_resume_sampler();
}

static long without_raw_threads(int index, long first, long second, long third)
{
    bool sets_mounts =
        index == INDEX_OF_setns || (index == INDEX_OF_unshare && first & CLONE_NEWNS);
    selprof_before_privilege_change((struct change){.sets_mounts = sets_mounts});
    pause_raw_threads();
    long result = selprof_real(index)(first, second, third);
    resume_raw_threads();
    selprof_after_privilege_change();
    return result;
}

#define DEFINE_CHANGING(name)                                              \
    DEFINE(name)                                                           \
    {                                                                      \
        return without_raw_threads(INDEX_OF_##name, first, second, third); \
    }
CHANGING_THE_PROCESS(DEFINE_CHANGING)

#define DEFINE_EXITING(name)                     \
    DEFINE(name)                                 \
    {                                            \
        selprof_end_process();                   \
        return REAL(name)(first, second, third); \
    }
EXITING(DEFINE_EXITING)

static bool is_change_by_prctl(int option, long detail)
{
    return option == PR_SET_SECCOMP || option == PR_SET_NO_NEW_PRIVS || option == PR_CAPBSET_DROP ||
           option == PR_SET_SECUREBITS || option == PR_SET_TSC ||
           (option == PR_CAP_AMBIENT && detail != PR_CAP_AMBIENT_IS_SET);
}

static bool is_change(const struct request *request)
{
    /* clang-format off */
    static const int numbers[] = {
        SYS_setuid, SYS_setreuid, SYS_setresuid, SYS_setgid, SYS_setregid, SYS_setresgid,
        SYS_setgroups, SYS_capset, SYS_unshare, SYS_setns, SYS_seccomp, LANDLOCK_RESTRICT_SELF,
        SYS_chroot, SYS_pivot_root,
#ifdef SYS_setuid32
        SYS_setuid32, SYS_setreuid32, SYS_setresuid32, SYS_setgid32, SYS_setregid32,
        SYS_setresgid32, SYS_setgroups32,
#endif
    };
    /* clang-format on */
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (request->number == numbers[i])
            return true;
    }
    return request->number == SYS_prctl &&
           is_change_by_prctl((int)request->arguments[0], request->arguments[1]);
}

/* The seccomp mode that the request would set, or SECCOMP_MODE_DISABLED. */
static int seccomp_mode_of(const struct request *request)
{
    int first = (int)request->arguments[0];
    if (request->number == SYS_prctl && first == PR_SET_SECCOMP)
        return (int)request->arguments[1];
    if (request->number == SYS_seccomp && first == SECCOMP_SET_MODE_STRICT)
        return SECCOMP_MODE_STRICT;
    if (request->number == SYS_seccomp && first == SECCOMP_SET_MODE_FILTER)
        return SECCOMP_MODE_FILTER;
    return SECCOMP_MODE_DISABLED;
}

static struct filter *filter_of(const struct request *request)
{
    int mode = seccomp_mode_of(request);
    if (mode == SECCOMP_MODE_FILTER)
        return selprof_copy_filter(at_address((uintptr_t)request->arguments[2]));
    return mode == SECCOMP_MODE_STRICT ? selprof_strict_filter() : NULL;
}

static long make_change(const struct request *request, struct filter *filter)
{
    const long *given = request->arguments;
    bool forbids_cycles =
        seccomp_mode_of(request) == SECCOMP_MODE_STRICT ||
        (request->number == SYS_prctl && (int)given[0] == PR_SET_TSC && given[1] == PR_TSC_SIGSEGV);
    struct instant before = forbids_cycles ? selprof_read_clocks() : (struct instant){0};
    long result = pass_on(request);
    if (filter && result < 0)
        selprof_drop_filter(filter);
    else if (filter)
        selprof_obey_filter(filter);
    if (forbids_cycles && !result)
        selprof_give_up_cycles(before);
    return result;
}

static long set_own_name(const struct request *request)
{
    long result = pass_on(request);
    selprof_read_own_name();
    return result;
}

DEFINE(pthread_setname_np)
{
    long error = REAL(pthread_setname_np)(first, second, third);
    if (!(int)error)
        selprof_name_thread((uintptr_t)first, at_address((uintptr_t)second));
    return error;
}

static long serve(const struct request *request)
{
    if (selprof_is_fork(request))
        return selprof_fork(request);
    if (request->number == SYS_exit_group)
        selprof_end_process();
    if (request->number == SYS_exit) {
        selprof_dismiss_sampler();
        selprof_alert_listener();
    }
    if (request->number == SYS_exit && running_thread && is_own_process())
        selprof_forget_handle(running_thread);
    if (request->number == SYS_prctl && (int)request->arguments[0] == PR_SET_NAME)
        return set_own_name(request);
    if (!is_change(request))
        return selprof_spare_file_access(request);
    struct filter *filter = filter_of(request);
    bool may_lose_file = filter || request->number != SYS_prctl;
    bool sets_mounts = request->number == SYS_setns ||
                       (request->number == SYS_unshare && request->arguments[0] & CLONE_NEWNS);
    if (may_lose_file)
        selprof_before_privilege_change(
            (struct change){.filter = filter, .sets_mounts = sets_mounts});
    pause_raw_threads();
    long result = make_change(request, filter);
    resume_raw_threads();
    if (may_lose_file)
        selprof_after_privilege_change();
    return result;
}

typedef long system_call(long, long, long, long, long, long, long);
DECLARE(system_call, syscall);

long wrapper_of_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    const struct request request = {number, {a, b, c, d, e, f}};
    /* Locks come this way, and often. */
    return with_errno(number == SYS_futex ? pass_on(&request) : serve(&request));
}

typedef int controlling(int, long, long, long, long);
DECLARE(controlling, prctl);

/* What changes nothing goes on to the next definition, which may be a sanitizer's. */
int wrapper_of_prctl(int option, long a, long b, long c, long d)
{
    if (!is_change_by_prctl(option, a) && option != PR_SET_NAME)
        return ((controlling *)(void (*)(void))REAL(prctl))(option, a, b, c, d);
    return (int)with_errno(serve(&(struct request){SYS_prctl, {option, a, b, c, d}}));
}
