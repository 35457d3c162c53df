#include "runtime/linux/apart.h"

#include <errno.h>
#include <fcntl.h>

#include "runtime/linux/descriptor.h"
#include "runtime/linux/file.h"

LARGE static char own_buffer[PATH_MAX];

static const char *marker_of(uint64_t inode, char *buffer)
{
    struct text text = selprof_path_in_run(buffer, ".apart-");
    selprof_append_number(&text, inode, 1);
    return buffer;
}

/* Gives 0 or a negative errno. */
static long open_marker(const char *path, int flags)
{
    long file = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | flags, 0644);
    return file < 0 ? file : KERNEL(close, file);
}

/* Where no marker can be made, an odd length says the same. */
bool selprof_keep_apart(void)
{
    if (!(selprof_profile->flags & SELPROF_PROFILE_FORKED))
        return true;
    selprof_mapping.has_huge_pages = false; /* they pay only with reuse, and round the length up */
    long error = open_marker(marker_of(selprof_file.inode, own_buffer), O_CREAT | O_EXCL);
    if (!error || error == -EEXIST)
        return true;
    uint64_t length;
    long file = selprof_open_own_file(&length);
    if (file >= 0) {
        selprof_set_length(file, length | 1);
        selprof_close_own_file(file);
    }
    return false;
}

bool selprof_is_kept_apart(uint64_t inode, uint64_t length, char *buffer)
{
    return length % PAGE ||
           open_marker(marker_of(inode, buffer), O_NOFOLLOW | O_NONBLOCK) != -ENOENT;
}

void selprof_remove_apart_marker(uint64_t inode)
{
    KERNEL(unlinkat, AT_FDCWD, marker_of(inode, own_buffer), 0);
}

bool selprof_can_make_file(void)
{
    uint64_t no_inode = UINT64_MAX - selprof_profile->pid;
    long error = open_marker(marker_of(no_inode, own_buffer), O_RDWR | O_CREAT | O_EXCL);
    selprof_remove_apart_marker(no_inode);
    return !error;
}
