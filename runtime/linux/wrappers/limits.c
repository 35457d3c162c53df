/* Seeing a program lower its limit on the size of files, as sandboxes do. */
#include <sys/resource.h>

#include "runtime/linux/wrappers/wrapper.h"

/* The soft limit comes first in each kind of struct rlimit. */
static void see(long pid, long resource, long limit, size_t size)
{
    if ((int)resource != RLIMIT_FSIZE || ((int)pid && (int)pid != KERNEL(getpid)) ||
        !selprof_is_readable(at_address((uintptr_t)limit), size))
        return;
    uint64_t soft = 0;
    selprof_copy(&soft, at_address((uintptr_t)limit), size);
    selprof_before_file_size_limit(soft);
}

#define DEFINE_LIMITING(setting, for_process, type)                                        \
    DEFINE(setting)                                                                        \
    {                                                                                      \
        see(0, first, second, sizeof(type));                                               \
        return REAL(setting)(first, second, third);                                        \
    }                                                                                      \
    DECLARE(limiting, for_process);                                                        \
    long wrapper_of_##for_process(long pid, long resource, long limit, long old)           \
    {                                                                                      \
        see(pid, resource, limit, sizeof(type));                                           \
        return ((limiting *)(void (*)(void))REAL(for_process))(pid, resource, limit, old); \
    }

typedef long limiting(long, long, long, long);
DEFINE_LIMITING(setrlimit, prlimit, unsigned long)
DEFINE_LIMITING(setrlimit64, prlimit64, uint64_t)

void selprof_see_limit(const struct request *request)
{
    const long *given = request->arguments;
    if (request->number == SYS_prlimit64)
        see(given[0], given[1], given[2], sizeof(uint64_t));
#ifdef SYS_setrlimit
    if (request->number == SYS_setrlimit)
        see(0, given[0], given[1], sizeof(unsigned long));
#endif
}
