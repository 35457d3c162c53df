/* Seeing the changes that concern only files, and not the raw threads: the limit on their size,
 * which sandboxes lower, and the user who opens them. */
#include <sys/resource.h>

#include "runtime/linux/wrappers/wrapper.h"

typedef long four_words(long, long, long, long);

/* The soft limit comes first in each kind of struct rlimit. Without `sets_size_limit`, this is some
 * other change. */
static struct change change_of_limit(long pid, long resource, long limit, size_t size)
{
    struct change change = {0};
    change.sets_size_limit = (int)resource == RLIMIT_FSIZE &&
                             (!(int)pid || (int)pid == KERNEL(getpid)) &&
                             selprof_is_readable(at_address((uintptr_t)limit), size);
    if (change.sets_size_limit)
        selprof_copy(&change.size_limit, at_address((uintptr_t)limit), size);
    return change;
}

static long set_limit(int index, struct change change, long first, long second, long third,
                      long fourth)
{
    if (change.sets_size_limit)
        selprof_before_privilege_change(change);
    long result = ((four_words *)(void (*)(void))selprof_real(index))(first, second, third, fourth);
    if (change.sets_size_limit)
        selprof_after_privilege_change();
    return result;
}

#define DEFINE_SETRLIMIT(name, type)                                                              \
    DEFINE(name)                                                                                  \
    {                                                                                             \
        return set_limit(INDEX_OF_##name, change_of_limit(0, first, second, sizeof(type)), first, \
                         second, third, 0);                                                       \
    }
DEFINE_SETRLIMIT(setrlimit, unsigned long)
DEFINE_SETRLIMIT(setrlimit64, uint64_t)

#ifdef SELPROF_SHARED
#define DEFINE_PRLIMIT(name, type)                                                             \
    DECLARE(four_words, name);                                                                 \
    long wrapper_of_##name(long pid, long resource, long limit, long old)                      \
    {                                                                                          \
        return set_limit(INDEX_OF_##name, change_of_limit(pid, resource, limit, sizeof(type)), \
                         pid, resource, limit, old);                                           \
    }
DEFINE_PRLIMIT(prlimit, unsigned long)
DEFINE_PRLIMIT(prlimit64, uint64_t)
#endif

DEFINE(setfsuid)
{
    selprof_before_privilege_change((struct change){0});
    long result = REAL(setfsuid)(first, second, third);
    selprof_after_privilege_change();
    return result;
}

static struct change change_of(const struct request *request)
{
    const long *given = request->arguments;
#ifdef SYS_setrlimit
    if (request->number == SYS_setrlimit)
        return change_of_limit(0, given[0], given[1], sizeof(unsigned long));
#endif
    return request->number == SYS_prlimit64
               ? change_of_limit(given[0], given[1], given[2], sizeof(uint64_t))
               : (struct change){0};
}

static bool sets_file_user(const struct request *request)
{
#ifdef SYS_setfsuid32
    if (request->number == SYS_setfsuid32)
        return true;
#endif
    return request->number == SYS_setfsuid;
}

long selprof_spare_file_access(const struct request *request)
{
    struct change change = change_of(request);
    if (!change.sets_size_limit && !sets_file_user(request))
        return selprof_spare_kept_descriptor(request);
    selprof_before_privilege_change(change);
    long result = pass_on(request);
    selprof_after_privilege_change();
    return result;
}
