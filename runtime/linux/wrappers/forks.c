/* Seeing the forks that run no handlers of pthread_atfork. */
#include <linux/sched.h>

#include "runtime/linux/identity.h"
#include "runtime/linux/wrappers/wrapper.h"

/* Without these flags, clone is a fork. */
#define NOT_A_FORK (CLONE_VM | CLONE_SETTLS)

/* Older headers lack these. The number is the same on all machines. */
enum { CLONE3 = 435 };
struct clone3_arguments {
    uint64_t flags, pidfd, child_tid, parent_tid, exit_signal, stack, stack_size, tls;
};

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

struct clone_start {
    int (*function)(void *);
    void *argument;
};

static int run_clone(void *pointer)
{
    const struct clone_start *start = pointer;
    selprof_after_fork_in_child();
    /* The parent's calls go on here, on another stack. */
    if (running_context != &selprof_no_context && running_context->owner != OWNER_STACK)
        running_context->stack = (struct address_range){0, UINTPTR_MAX};
    int status = start->function(start->argument);
    /* libc will end this thread only. */
    selprof_dismiss_sampler();
    selprof_alert_listener();
    selprof_end_process();
    return status;
}

typedef int cloning(int (*)(void *), void *, int, void *, void *, void *, void *);
DECLARE(cloning, clone);

/* This may not end in a tail call, which would write to the stack slot of a seventh argument that
 * the caller need not have passed. */
int wrapper_of_clone(int (*function)(void *), void *stack, int flags, void *argument,
                     void *parent_tid, void *storage, void *child_tid)
{
    cloning *clone = (cloning *)(void (*)(void))REAL(clone);
    struct clone_start start = {function, argument};
    bool forks = function && !(flags & NOT_A_FORK);
    if (forks)
        selprof_before_fork();
    else if (!(flags & (CLONE_THREAD | CLONE_VFORK)))
        selprof_note_unknown_user();
    int child = clone(forks ? run_clone : function, stack, flags, forks ? &start : argument,
                      parent_tid, storage, child_tid);
    if (forks)
        selprof_after_fork_in_parent();
    return child;
}

/* Sandboxes and container tools fork in these ways. */
bool selprof_is_fork(const struct request *request)
{
    const long *given = request->arguments;
    switch (request->number) {
#ifdef SYS_fork
    case SYS_fork:
        return true;
#endif
    case CLONE3: {
        const struct clone3_arguments *wanted = at_address(given[0]);
        return wanted && given[1] >= (long)sizeof *wanted && !(wanted->flags & NOT_A_FORK) &&
               !wanted->stack;
    }
    case SYS_clone:
        return !(given[0] & NOT_A_FORK) && !given[1];
    default:
        return false;
    }
}

long selprof_fork(const struct request *request)
{
    selprof_before_fork();
    return after_fork(pass_on(request));
}
