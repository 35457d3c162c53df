#include "runtime/linux/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/linux/file.h"

enum { USUAL_NUMBER = 1023 }; /* out of the way of the program's own */

/* The arguments of fallocate for one byte. With 32 bits, the offset and the size take two each. */
#define ONE_BYTE_AT(offset) 0, offset, sizeof(long) == sizeof(uint64_t), sizeof(long) == 4, 0

int selprof_kept_number;

/* A child may have gone on to another file, whose inode selprof_file has. */
static uint64_t kept_inode;

LARGE static char zeros[LARGEST_PAGE];

/* Gives the file's length; 0 if a filter keeps that from being known; or a negative errno. */
static int64_t inspect(void)
{
    struct stat64 status;
    long error = selprof_kept_number ? KERNEL(fstat, selprof_kept_number, &status) : -EBADF;
    if (error)
        return error == -ENOSYS ? 0 : error;
    return status.st_ino == kept_inode && S_ISREG(status.st_mode) &&
                   KERNEL(fcntl, selprof_kept_number, F_GETFD)
               ? status.st_size
               : -EBADF;
}

long selprof_kept_descriptor(void)
{
    return inspect() < 0 ? 0 : selprof_kept_number;
}

/* The first free number from the usual one on, or else the last free one before it. */
static int duplicate(long file)
{
    struct rlimit64 limit = {0};
    KERNEL(prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
    long least = limit.rlim_cur > USUAL_NUMBER ? USUAL_NUMBER : (long)limit.rlim_cur - 1;
    long copy = -EMFILE;
    for (; copy == -EMFILE && least > STDERR_FILENO; least--)
        copy = KERNEL(fcntl, file, F_DUPFD_CLOEXEC, least);
    return copy > 0 ? (int)copy : 0;
}

void selprof_keep_descriptor(void)
{
    uint64_t length;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &length);
    kept_inode = selprof_file.inode;
    selprof_kept_number = file < 0 || KERNEL(fcntl, file, F_SETFL, O_APPEND) ? 0 : duplicate(file);
    if (file >= 0)
        KERNEL(close, file);
}

static void replace_by(int number)
{
    long old = selprof_kept_descriptor();
    selprof_kept_number = number;
    if (old)
        KERNEL(close, old);
}

void selprof_close_kept_descriptor(void)
{
    if (selprof_kept_number) /* a store would cost most children a page */
        replace_by(0);
}

void selprof_move_kept_descriptor(void)
{
    replace_by(selprof_kept_descriptor() ? duplicate(selprof_kept_number) : 0);
}

long selprof_open_own_file(uint64_t *length)
{
    long kept = selprof_kept_descriptor();
    *length = selprof_file.length - selprof_file.hole_size;
    return kept ? kept : selprof_reopen_file(selprof_file.path, selprof_file.inode, length);
}

void selprof_close_own_file(long file)
{
    if (!file || file != selprof_kept_number)
        KERNEL(close, file);
}

/* Writing takes blocks for all of it, but even the strictest filters allow it. */
long selprof_lengthen_kept_file(uint64_t known, uint64_t wanted)
{
    int64_t length = inspect();
    if (length < 0)
        return (long)length;
    if (selprof_is_stale(length)) /* the new length would no longer say so */
        set_profile_flag(SELPROF_PROFILE_INCOMPLETE);
    known = (uint64_t)length > known ? (uint64_t)length : known;
    if (wanted > known && selprof_allowed_length(wanted) < wanted)
        return -EFBIG;
    if (wanted <= known ||
        !selprof_without_signal(KERNEL(fallocate, selprof_kept_number, ONE_BYTE_AT(wanted - 1))))
        return 0;
    long error = 0;
    for (uint64_t size; !error && known < wanted; known += size) {
        size = wanted - known < sizeof zeros ? wanted - known : sizeof zeros;
        error = selprof_write_all(selprof_kept_number, zeros, size);
    }
    return error;
}

bool selprof_could_lengthen_under(const struct filter *filter)
{
    return selprof_kept_descriptor() &&
           (WOULD_ALLOW(filter, fallocate, selprof_kept_number, ONE_BYTE_AT(selprof_file.length)) ||
            WOULD_ALLOW(filter, write, selprof_kept_number, zeros, sizeof zeros));
}
