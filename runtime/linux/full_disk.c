#include "runtime/linux/full_disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "abi/packing.h"
#include "runtime/linux/bus_errors.h"

#define BTRFS UINT32_C(0x9123683e)
#define ZFS UINT32_C(0x2fc12fc1)
#define BCACHEFS UINT32_C(0xca451a4e)

static bool is_copy_on_write;
static uintptr_t page_size;

/* A private mapping of the file's first page; or 0. It is made beforehand, as it takes a
 * descriptor. It allows no access, or `mlockall` would copy the page. */
static long private_view;

static struct address_range side_mappings[SIDE_MAPPINGS];

/* Btrfs could be told to overwrite the file in place. But on a full disk each fault would then
 * write out all other pages in search of space, and the program would all but stop. */
void selprof_inspect_disk(long file)
{
    static struct statfs64 disk;
#ifdef SYS_fstatfs64
    long error = KERNEL(fstatfs64, file, sizeof disk, &disk);
#else
    long error = KERNEL(fstatfs, file, &disk);
#endif
    uint32_t type = error ? 0 : (uint32_t)disk.f_type;
    is_copy_on_write = type == BTRFS || type == ZFS || type == BCACHEFS;
}

static void mark_as_stale(long file)
{
    struct stat64 status;
    if (!KERNEL(fstat, file, &status) && status.st_ino == selprof_file.inode)
        selprof_set_length(file, (status.st_size & ~(PAGE - 1)) + SELPROF_STALE_REMAINDER);
}

/* In case the process is killed. A reserved file is not one process's to mark and unmark. */
static void mark_own_file(void)
{
    if (selprof_file.storage != STORAGE_GROWING || !is_own_process())
        return;
    long file =
        KERNEL(openat, AT_FDCWD, selprof_file.path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0) {
        mark_as_stale(file);
        KERNEL(close, file);
    }
}

/* A private mapping of the same file starts with the same bytes, so other threads lose no count. */
static bool map_privately(void)
{
    uint64_t size = selprof_mapping.size, position = selprof_file.position;
    KERNEL(munlock, private_view, PAGE);
    long whole = KERNEL(mremap, private_view, PAGE, position + size, MREMAP_MAYMOVE);
    if (has_failed(whole))
        return false;
    private_view = 0;
    return !KERNEL(mprotect, whole + position, size, PROT_READ | PROT_WRITE) &&
           !selprof_move_mapping_here((long)(whole + position));
}

static bool leave_disk(void)
{
    selprof_take_short_lock();
    if (private_view && (selprof_file.is_private = map_privately()))
        mark_own_file();
    selprof_drop_short_lock();
    return selprof_file.is_private;
}

static bool replace_by_copy(uintptr_t page)
{
    void *copy = port_private_memory(page_size);
    if (copy)
        selprof_copy(copy, at_address(page), page_size);
    return copy && !has_failed(KERNEL(mremap, copy, page_size, page_size,
                                      MREMAP_MAYMOVE | MREMAP_FIXED, page));
}

/* Any thread may come here at any store, also the holder of the lock. */
static bool mend_fault(uintptr_t address)
{
    uintptr_t page = address & -page_size;
    if (address - (uintptr_t)selprof_mapping.memory < selprof_mapping.size)
        return leave_disk() && selprof_try_store(at_address(page));
    for (int i = 0; i < SIDE_MAPPINGS; i++) {
        if (address - side_mappings[i].low < side_mappings[i].size)
            return replace_by_copy(page);
    }
    return false;
}

void selprof_guard(enum side_mapping which, long address, uint64_t size)
{
    if (selprof_catches_bus_errors)
        side_mappings[which] = (struct address_range){address, size};
}

long selprof_map_guarded(long file)
{
    long error = selprof_map(file);
    if (error)
        return error;
    selprof_file.is_private = false;
    selprof_file.position = 0;
    if (private_view) {
        KERNEL(munmap, private_view, PAGE);
        private_view = 0;
    }
    if (is_copy_on_write && file >= 0) {
        long view = KERNEL(mmap, NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_NORESERVE, file, 0);
        private_view = has_failed(view) ? 0 : view;
        page_size = LIBC(getauxval, AT_PAGESZ, 0);
        selprof_catch_bus_errors(mend_fault);
    }
    return 0;
}

/* What has not changed may be a hole, for which there is no space. */
static long write_changes(long file, uint64_t start, uint64_t end)
{
    LARGE static char old[PAGE];
    long error = 0;
    for (uint64_t size; !error && start < end; start += size) {
        size = PAGE - start % PAGE < end - start ? PAGE - start % PAGE : end - start;
        const char *bytes = selprof_mapping.memory + start;
        KERNEL(lseek, file, selprof_file.position + start, SEEK_SET);
        if (!selprof_read_all(file, old, size) && selprof_same(old, bytes, size))
            continue;
        error = KERNEL(lseek, file, selprof_file.position + start, SEEK_SET);
        error = error < 0 ? error : selprof_write_all(file, bytes, size);
    }
    return error;
}

/* Other processes may have changed the link to the next profile, and the port's part. The flags
 * come last, so that a file that is not whole does not say that it is. */
static long write_profile(long file)
{
    size_t link = offsetof(struct selprof_header, next_in_file);
    size_t port = offsetof(struct profile, port);
    long error = write_changes(file, port + sizeof profile_state->port, selprof_profile->size);
    if (!error)
        error = write_changes(file, link + sizeof selprof_profile->next_in_file, port);
    return error ? error : write_changes(file, 0, link);
}

void selprof_write_back(long kept_descriptor)
{
    if (!selprof_file.is_private)
        return;
    struct file_status status;
    long file = kept_descriptor
                    ? kept_descriptor
                    : selprof_reopen_file(selprof_file.path, selprof_file.inode, &status);
    long error = file < 0 ? file : write_profile(file);
    if (error)
        selprof_warn(selprof_file.path, error);
    if (file < 0)
        return;
    if (error)
        mark_as_stale(file);
    else if (selprof_file.storage == STORAGE_GROWING)
        selprof_set_length(file, round_up(selprof_file.committed, PAGE));
    if (!kept_descriptor)
        KERNEL(close, file);
}
