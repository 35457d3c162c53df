#include "runtime/linux/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "abi/packing.h"
#include "runtime/hosted/budget.h"

/* Between the small variables and the large ones, as a child changes only its start. */
__attribute__((section(".bss.file"))) struct file selprof_file;

static struct stat64 facts; /* too large for the stack of a probe */

uint64_t selprof_allowed_length(uint64_t wanted)
{
    struct rlimit64 limit = {RLIM64_INFINITY, RLIM64_INFINITY};
    KERNEL(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur < wanted ? limit.rlim_cur & ~(PAGE - 1) : wanted;
}

bool selprof_try_store(void *word)
{
    static uint32_t unused;
    return KERNEL(futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, word,
                  FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)) != -EFAULT;
}

/* A store into a page that the disk has no space for raises SIGBUS. The kernel's store only fails,
 * so it makes the first one. */
static long commit(uint64_t start, uint64_t end)
{
    enum { POPULATE_WRITE = 23 }; /* since Linux 5.14 */
    if (selprof_file.storage == STORAGE_MEMORY)
        return 0;
    if (selprof_file.is_private)
        return -ENOSPC;
    start &= ~(PAGE - 1);
    long result = KERNEL(madvise, selprof_mapping.memory + start, end - start, POPULATE_WRITE);
    /* This is slow while many threads wait. */
    for (bool is_lacking = result; is_lacking && result != -EFAULT && start < end; start += PAGE)
        result = selprof_try_store(selprof_mapping.memory + start) ? 0 : -EFAULT;
    return result == -EFAULT ? -ENOSPC : 0;
}

bool port_commit(selprof_offset start, uint64_t size)
{
    return !commit(start, start + size);
}

long selprof_set_length(long file, uint64_t length)
{
    return selprof_without_signal(KERNEL(ftruncate, file, length));
}

long selprof_create_profile_file(const char *program, uint64_t unix_ns, uint32_t start)
{
    struct text path = {selprof_file.path, sizeof selprof_file.path, 0};
    long file = selprof_create_file(program, unix_ns, &path);
    if (file < 0)
        return file;
    selprof_inspect_disk(file);
    uint64_t capacity = selprof_allowed_length(selprof_mapping.max_size);
    uint64_t length = in_whole_pages(round_up(start + MIN_HEADROOM, LARGEST_PAGE));
    length = length < capacity ? length : capacity;
    /* Valgrind's search for leaks would take a fault on each mapped word past the file's end. */
    if (runs_on_valgrind())
        length = capacity;
    long error = length <= start ? -EFBIG : selprof_set_length(file, length);
    if (error || (error = KERNEL(fstat, file, &facts)) || (error = selprof_grow_mapping(length))) {
        KERNEL(close, file);
        KERNEL(unlinkat, AT_FDCWD, selprof_file.path, 0);
        return error;
    }
    selprof_capacity = capacity;
    selprof_file.storage = STORAGE_GROWING;
    selprof_file.length = length;
    selprof_file.committed = start;
    selprof_file.inode = facts.st_ino;
    selprof_file.created_unix_ns = ns_of(facts.st_ctim);
    selprof_file.needs_trim = true;
    return file;
}

/* The path may lead elsewhere by now. */
long selprof_reopen_file(const char *path, uint64_t inode, struct file_status *found)
{
    long file = KERNEL(openat, AT_FDCWD, path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return file;
    if (KERNEL(fstat, file, &facts) || facts.st_ino != inode) {
        KERNEL(close, file);
        return -ENOENT;
    }
    *found = (struct file_status){facts.st_size, facts.st_mode & ALLPERMS};
    return file;
}

bool selprof_fall_back_to_memory(long error)
{
    selprof_warn(selprof_file.path[0] ? selprof_file.path : "a profile", error);
    selprof_file.storage = STORAGE_MEMORY;
    selprof_file.length = selprof_mapping.size;
    selprof_capacity = selprof_mapping.max_size;
    return !selprof_map_guarded(-1);
}

/* For a process that has used up its descriptors. A privileged one must not risk that the path
 * changes between the two calls. */
static long lengthen_by_path(uint64_t length)
{
    if (LIBC(getauxval, AT_SECURE, 0) ||
        KERNEL(newfstatat, AT_FDCWD, selprof_file.path, &facts, AT_SYMLINK_NOFOLLOW) ||
        facts.st_ino != selprof_file.inode)
        return -EMFILE;
    return selprof_without_signal(KERNEL(truncate, selprof_file.path, length));
}

static long lengthen(uint64_t length)
{
    struct file_status present;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &present);
    if (file < 0)
        return file == -EMFILE || file == -ENFILE ? lengthen_by_path(length) : file;
    long error = length > present.length ? selprof_set_length(file, length) : 0;
    KERNEL(close, file);
    return error;
}

/* The storage stays well ahead of the profile. Should growth ever fail, the budget then still has
 * space for the counts. After exit() the file has been trimmed, and takes only what is needed. */
static long grow(uint64_t size)
{
    uint64_t headroom = used_size() > MIN_HEADROOM ? used_size() : MIN_HEADROOM;
    if (selprof_profile->flags & SELPROF_PROFILE_EXITED)
        headroom = 0;
    if (size + headroom / 2 <= selprof_file.length)
        return 0;
    if (selprof_file.is_private)
        return size <= selprof_file.length ? 0 : -ENOSPC;
    if (selprof_file.storage == STORAGE_PACKED)
        return -EOVERFLOW;
    bool is_growing = selprof_file.storage == STORAGE_GROWING;
    uint64_t capacity =
        is_growing ? selprof_allowed_length(selprof_mapping.max_size) : selprof_capacity;
    uint64_t length = in_whole_pages(size + headroom);
    length = length < capacity ? length : capacity;
    long error = 0;
    if (length > selprof_file.length && !(error = selprof_grow_mapping(length)) &&
        !(is_growing && (error = lengthen(length)))) {
        selprof_file.length = length;
        selprof_file.needs_trim = true;
    }
    if (is_growing || error)
        selprof_capacity = error || capacity < selprof_file.length ? selprof_file.length : capacity;
    if (size <= selprof_file.length)
        return 0;
    return error ? error : is_growing && capacity < selprof_mapping.max_size ? -EFBIG : -EOVERFLOW;
}

bool port_extend_profile(uint64_t size)
{
    long error = grow(size);
    if (!error && size > selprof_file.committed && !(error = commit(selprof_file.committed, size)))
        selprof_file.committed = round_up(size, PAGE);
    if (error)
        selprof_warn(selprof_file.path, error);
    selprof_update_budget();
    return !error;
}

bool selprof_trim(long file, struct profile *profile, uint64_t length)
{
    if (selprof_is_stale(length))
        return false;
    /* Children take spare space at any time, so it is closed first, if it is still all there. */
    uint32_t untouched = 0;
    if (is_reserved_length(length) &&
        (!selprof_try_store(&profile->port.spare_taken) ||
         !__atomic_compare_exchange_n(&profile->port.spare_taken, &untouched, UINT32_MAX, false,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)))
        return false;
    uint64_t size = in_whole_pages(profile->recorded.size);
    return !profile->recorded.next_in_file && size <= length && !selprof_set_length(file, size);
}

void selprof_trim_file(void)
{
    if (!selprof_file.needs_trim || selprof_file.is_private || runs_on_valgrind() ||
        (selprof_file.storage != STORAGE_GROWING && selprof_file.storage != STORAGE_RESERVED))
        return;
    struct file_status status;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &status);
    if (file < 0)
        return;
    if (selprof_trim(file, profile_state, status.length)) {
        if (status.mode & MODE_KEPT_APART)
            KERNEL(fchmod, file, status.mode & ~MODE_KEPT_APART);
        selprof_file.storage = STORAGE_GROWING;
        selprof_file.length = in_whole_pages(selprof_profile->size);
    }
    KERNEL(close, file);
}
