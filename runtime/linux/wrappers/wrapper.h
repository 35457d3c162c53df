/* How a wrapper is defined, and how it reaches libc's own function. */
#ifndef SELPROF_RUNTIME_LINUX_WRAPPERS_WRAPPER_H
#define SELPROF_RUNTIME_LINUX_WRAPPERS_WRAPPER_H

#include <errno.h>

#include "runtime/linux/system.h"
#include "runtime/linux/wrappers/list.h"

/* Most wrapped functions take at most three integers or pointers. */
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
#define REAL(name) selprof_real(INDEX_OF_##name)

/* A system call that the program asks for. */
struct request {
    long number;
    long arguments[6];
};

/* No filter that the runtime knows of holds this back: the outcome is the program's affair. */
static inline long pass_on(const struct request *request)
{
    const long *given = request->arguments;
    return kernel_call(request->number, given[0], given[1], given[2], given[3], given[4], given[5]);
}

static inline long with_errno(long result)
{
    if (!has_failed(result))
        return result;
    errno = (int)-result;
    return -1;
}

static inline const char *after_string(const char *string)
{
    while (*string++)
        continue;
    return string;
}

#pragma GCC visibility push(hidden)

/* real.c */
wrapped *selprof_real(int index);

/* rebind.c: make the process's uses of libc's functions lead to the wrappers. `names` has the
 * wrapped names, each with its zero byte. Fills in `real` first. */
void selprof_rebind(const char *names, wrapped **real);

/* file_access.c and descriptors.c: make any request that needs no pause of the raw threads. The
 * first goes on to the second. */
long selprof_spare_file_access(const struct request *request);
long selprof_spare_kept_descriptor(const struct request *request);

/* forks.c */
bool selprof_is_fork(const struct request *request);
long selprof_fork(const struct request *request);

#pragma GCC visibility pop

#endif
