/* Seeing to it that the program does not close the kept descriptor. It never opened that one, so
 * it comes upon it only when it closes all that it may have, or picks a number for a copy. A close
 * fails as it would in the plain program. */
#include "runtime/linux/descriptor.h"
#include "runtime/linux/wrappers/wrapper.h"

/* Gives the kept descriptor if it lies in this range; or 0. */
static unsigned kept_within(long first, long last)
{
    unsigned kept = selprof_kept_number;
    return kept && kept >= (unsigned)first && kept <= (unsigned)last ? selprof_kept_descriptor()
                                                                     : 0;
}

/* The child of a vfork has descriptors of its own, but its parent's memory. */
static void vacate(long number)
{
    if (!kept_within(number, number) || !is_own_process())
        return;
    port_lock();
    selprof_move_kept_descriptor();
    port_unlock();
}

static long close_around(unsigned kept, long first, long last, long flags)
{
    long error = kept > (unsigned)first
                     ? pass_on(&(struct request){SYS_close_range, {first, kept - 1, flags}})
                     : 0;
    return error || kept == (unsigned)last
               ? error
               : pass_on(&(struct request){SYS_close_range, {kept + 1, last, flags}});
}

DEFINE(close)
{
    return kept_within(first, first) ? with_errno(-EBADF) : REAL(close)(first, second, third);
}

#define DEFINE_DUPLICATING(name)                 \
    DEFINE(name)                                 \
    {                                            \
        vacate(second);                          \
        return REAL(name)(first, second, third); \
    }
DUPLICATING(DEFINE_DUPLICATING)

#if __GLIBC_PREREQ(2, 34)
DEFINE(close_range)
{
    unsigned kept = kept_within(first, second);
    return kept ? with_errno(close_around(kept, first, second, third))
                : REAL(close_range)(first, second, third);
}

DEFINE(closefrom)
{
    int from = (int)first > 0 ? (int)first : 0;
    int kept = (int)kept_within(from, -1);
    bool lacks_ranges = kept && close_around(kept, from, kept, 0);
    for (; lacks_ranges && from < kept; from++)
        pass_on(&(struct request){SYS_close, {from}});
    return REAL(closefrom)(kept ? kept + 1 : from, second, third);
}
#endif

long selprof_spare_kept_descriptor(const struct request *request)
{
    const long *given = request->arguments;
    if (request->number == SYS_close && kept_within(given[0], given[0]))
        return -EBADF;
    unsigned kept = request->number == SYS_close_range ? kept_within(given[0], given[1]) : 0;
    if (kept)
        return close_around(kept, given[0], given[1], given[2]);
#ifdef SYS_dup2
    if (request->number == SYS_dup2)
        vacate(given[1]);
#endif
    if (request->number == SYS_dup3)
        vacate(given[1]);
    return pass_on(request);
}
