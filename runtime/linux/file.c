#include "runtime/linux/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/futex.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "runtime/hosted/budget.h"

#define MAPPED_AHEAD (BASE_SIZE_LIMIT / 2 * 3)
#define MIN_RESERVE (UINT64_C(16) << 20)

LARGE struct file selprof_file;

/* The user's limit on the length of files, if it is less. */
static uint64_t allowed_length(uint64_t wanted)
{
    struct rlimit64 limit = {RLIM64_INFINITY, RLIM64_INFINITY};
    KERNEL(prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur < wanted ? limit.rlim_cur & ~(PAGE - 1) : wanted;
}

/* A store into a page that the disk has no space for raises SIGBUS. The kernel's store only fails,
 * so it makes the first one. This one sets no bit, and so leaves the word as it is. */
static long commit(uint64_t start, uint64_t end)
{
    for (start &= ~(PAGE - 1); selprof_file.storage != STORAGE_MEMORY && start < end;
         start += PAGE) {
        static uint32_t unused;
        long result =
            KERNEL(futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0, 0, selprof_mapping.memory + start,
                   FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0));
        if (result == -EFAULT)
            return -ENOSPC;
    }
    return 0;
}

bool port_commit(selprof_offset start, uint64_t size)
{
    return !commit(start, start + size);
}

/* On a copy-on-write file system even a page that has a disk block needs a new one for each store
 * after it has been written out. Btrfs can be told to overwrite in place, while the file is empty.
 */
static void ask_to_overwrite_in_place(long file)
{
    int flags = 0;
    if (!KERNEL(ioctl, file, FS_IOC_GETFLAGS, &flags) && !(flags & FS_EXTENT_FL)) {
        flags = (flags & ~FS_COMPR_FL) | FS_NOCOW_FL;
        KERNEL(ioctl, file, FS_IOC_SETFLAGS, &flags);
    }
}

static long set_length(long file, uint64_t length)
{
    return selprof_without_signal(KERNEL(ftruncate, file, length));
}

long selprof_create_profile_file(const char *program, uint64_t unix_ns, uint32_t start)
{
    static struct stat64 status;
    struct text path = {selprof_file.path, sizeof selprof_file.path, 0};
    long file = selprof_create_file(program, unix_ns, &path);
    if (file < 0)
        return file;
    ask_to_overwrite_in_place(file);
    uint64_t capacity = allowed_length(selprof_mapping.max_size);
    uint64_t length = in_whole_pages(round_up(start + MIN_HEADROOM, LARGEST_PAGE));
    length = length < capacity ? length : capacity;
    /* Valgrind's search for leaks would take a fault on each mapped word past the file's end. */
    if (runs_on_valgrind())
        length = capacity;
    long error = length <= start ? -EFBIG : set_length(file, length);
    if (error || (error = KERNEL(fstat, file, &status)) || (error = selprof_grow_mapping(length))) {
        KERNEL(close, file);
        KERNEL(unlinkat, AT_FDCWD, selprof_file.path, 0);
        return error;
    }
    selprof_capacity = capacity;
    selprof_file.storage = STORAGE_GROWING;
    selprof_file.length = length;
    selprof_file.committed = start;
    selprof_file.inode = status.st_ino;
    selprof_file.created_unix_ns = ns_of(status.st_ctim);
    selprof_file.needs_trim = true;
    return file;
}

/* The path may lead elsewhere by now. */
long selprof_reopen_file(const char *path, uint64_t inode, uint64_t *length)
{
    static struct stat64 status;
    long file = KERNEL(openat, AT_FDCWD, path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return file;
    if (KERNEL(fstat, file, &status) || status.st_ino != inode) {
        KERNEL(close, file);
        return -ENOENT;
    }
    *length = status.st_size;
    return file;
}

bool selprof_fall_back_to_memory(long error)
{
    selprof_warn(selprof_file.path[0] ? selprof_file.path : "a profile", error);
    selprof_file.storage = STORAGE_MEMORY;
    selprof_file.length = selprof_mapping.size;
    selprof_capacity = selprof_mapping.max_size;
    return !selprof_map(-1);
}

/* For a process that has used up its descriptors. A privileged one must not risk that the path
 * changes between the two calls. */
static long lengthen_by_path(uint64_t length)
{
    static struct stat64 status;
    if (LIBC(getauxval, AT_SECURE, 0) ||
        KERNEL(newfstatat, AT_FDCWD, selprof_file.path, &status, AT_SYMLINK_NOFOLLOW) ||
        status.st_ino != selprof_file.inode)
        return -EMFILE;
    return selprof_without_signal(KERNEL(truncate, selprof_file.path, length));
}

static long lengthen(uint64_t length)
{
    uint64_t present;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &present);
    if (file < 0)
        return file == -EMFILE || file == -ENFILE ? lengthen_by_path(length) : file;
    long error = length > present ? set_length(file, length) : 0;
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
    bool is_growing = selprof_file.storage == STORAGE_GROWING;
    uint64_t capacity = is_growing ? allowed_length(selprof_mapping.max_size) : selprof_capacity;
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

static void reserve_file(void)
{
    enum { SHARES = 4 }; /* one for this process, and the rest for its children */
    uint64_t own =
        2 * (uint64_t)(selprof_chosen_limit ? selprof_chosen_limit : 2 * BASE_SIZE_LIMIT);
    own = own > MIN_RESERVE ? own : MIN_RESERVE;
    own = round_up(own + selprof_file.length, SELPROF_EMBEDDED_UNIT);
    own = own < selprof_capacity ? own : selprof_capacity;
    uint64_t length = allowed_length(own * SHARES < LONG_MAX ? own * SHARES : LONG_MAX);
    uint64_t present;
    long file = length > selprof_file.length
                    ? selprof_reopen_file(selprof_file.path, selprof_file.inode, &present)
                    : -EFBIG;
    if (file < 0)
        return;
    length = (length & ~(PAGE - 1)) - 1;
    long header = KERNEL(mmap, NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (!has_failed(header) && !set_length(file, length)) {
        selprof_file.storage = STORAGE_RESERVED;
        selprof_file.reserved = at_address(header);
        selprof_file.needs_trim = true;
        selprof_capacity = own < length ? own : length & ~(PAGE - 1);
        profile_state->port.spare_start =
            round_up(own, SELPROF_EMBEDDED_UNIT) / SELPROF_EMBEDDED_UNIT;
        profile_state->port.spare_end = length / SELPROF_EMBEDDED_UNIT;
        profile_state->port.spare_taken = 0;
    }
    KERNEL(close, file);
}

static struct {
    uint32_t under_way, harmless;
} changes;

void selprof_before_privilege_change(bool may_filter_calls)
{
    port_lock();
    changes.under_way++;
    if (selprof_profile && selprof_file.storage == STORAGE_GROWING && is_own_process())
        reserve_file();
    if (selprof_profile && may_filter_calls) /* which may refuse to grow the mapping */
        selprof_grow_mapping(selprof_capacity < MAPPED_AHEAD ? selprof_capacity : MAPPED_AHEAD);
    port_unlock();
}

bool selprof_trim(long file, struct profile *profile, uint64_t length)
{
    /* Children take spare space at any time, so it is closed first, if it is still all there. */
    uint32_t untouched = 0;
    if (is_reserved_length(length) &&
        !__atomic_compare_exchange_n(&profile->port.spare_taken, &untouched, UINT32_MAX, false,
                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        return false;
    uint64_t size = in_whole_pages(profile->recorded.size);
    return size <= length && !set_length(file, size);
}

void selprof_trim_file(void)
{
    if (!selprof_file.needs_trim || runs_on_valgrind() ||
        (selprof_file.storage != STORAGE_GROWING && selprof_file.storage != STORAGE_RESERVED))
        return;
    uint64_t length;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &length);
    if (file < 0)
        return;
    if (selprof_trim(file, profile_state, length)) {
        if (selprof_file.reserved)
            KERNEL(munmap, selprof_file.reserved, PAGE);
        selprof_file.reserved = NULL;
        selprof_file.storage = STORAGE_GROWING;
        selprof_file.length = in_whole_pages(selprof_profile->size);
    }
    KERNEL(close, file);
}

void selprof_after_privilege_change(void)
{
    enum { MOST_UNDONE = 16 }; /* some servers change their user for each request */
    port_lock();
    if (!--changes.under_way && selprof_profile && selprof_file.storage == STORAGE_RESERVED &&
        changes.harmless < MOST_UNDONE && is_own_process()) {
        selprof_trim_file();
        changes.harmless += selprof_file.storage == STORAGE_GROWING;
        grow(selprof_profile->size);
        selprof_update_budget();
    }
    port_unlock();
}
