#include "runtime/linux/full_disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "runtime/linux/bus_errors.h"
#include "runtime/linux/descriptor.h"

#define BTRFS UINT32_C(0x9123683e)
#define ZFS UINT32_C(0x2fc12fc1)
#define BCACHEFS UINT32_C(0xca451a4e)

static bool is_copy_on_write;
static uintptr_t page_size;

/* A private mapping of the file's first page; or 0. It is made beforehand, as it takes a
 * descriptor. It allows no access, or `mlockall` would copy the page. */
static long private_view;

static struct address_range side_mappings[SIDE_MAPPINGS];
static volatile bool has_lost_store[SIDE_MAPPINGS];

/* Btrfs could be told to overwrite the file in place. But on a full disk each fault would then
 * write out all other pages in search of space, and the program would all but stop. */
void selprof_inspect_disk(long file)
{
    LARGE static struct statfs64 disk;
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

/* As selprof_open_own_file(), which needs the lock that a faulting thread may not have. */
static long open_file(void)
{
    long kept = selprof_kept_descriptor();
    return kept ? kept
                : KERNEL(openat, AT_FDCWD, selprof_file.path,
                         O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

/* In case the process is killed. A shared file is not one process's to mark and unmark. */
static void mark_own_file(void)
{
    long file = selprof_file.storage == STORAGE_OWN && is_own_process() ? open_file() : -EBADF;
    if (file >= 0) {
        mark_as_stale(file);
        selprof_close_own_file(file);
    }
}

/* A private mapping of the same file starts with the same bytes, so other threads lose no count. */
static bool map_privately(void)
{
    uint64_t size = selprof_mapping.size;
    KERNEL(munlock, private_view, PAGE);
    long whole = KERNEL(mremap, private_view, PAGE, selprof_length_in_file(&selprof_layout, size),
                        MREMAP_MAYMOVE);
    if (has_failed(whole))
        return false;
    private_view = 0;
    for (struct piece piece = {0}; piece.start < size; piece.start += piece.size) {
        piece = selprof_piece_at(&selprof_layout, piece.start, size);
        if (piece.is_hole)
            continue;
        if (KERNEL(mprotect, whole + piece.position, piece.size, PROT_READ | PROT_WRITE) ||
            selprof_move_pages(whole + piece.position,
                               (uintptr_t)selprof_mapping.memory + piece.start, piece.size))
            return false;
    }
    return true;
}

bool selprof_leave_disk(void)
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
    return copy && !selprof_move_pages((uintptr_t)copy, page, page_size);
}

/* Any thread may come here at any store, also the holder of the lock. */
static bool mend_fault(uintptr_t address)
{
    uintptr_t page = address & -page_size;
    if (address - (uintptr_t)selprof_mapping.memory < selprof_mapping.size)
        return selprof_leave_disk() && selprof_try_store(at_address(page));
    for (int i = 0; i < SIDE_MAPPINGS; i++) {
        if (address - side_mappings[i].low < side_mappings[i].size)
            return has_lost_store[i] = replace_by_copy(page);
    }
    return false;
}

void selprof_guard(enum side_mapping which, long address, uint64_t size)
{
    if (selprof_catches_bus_errors) {
        side_mappings[which] = (struct address_range){address, size};
        has_lost_store[which] = false;
    }
}

bool selprof_has_lost_store(enum side_mapping which)
{
    return has_lost_store[which];
}

long selprof_map_guarded(long file, const struct layout *layout)
{
    long error = selprof_map(file, layout);
    if (error)
        return error;
    selprof_file.is_private = false;
    selprof_set_usable_length(selprof_file.length);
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
static bool copy_changes(char *view, uint64_t start, uint64_t end)
{
    for (uint64_t size; start < end; start += size, view += size) {
        size = PAGE - start % PAGE < end - start ? PAGE - start % PAGE : end - start;
        if (selprof_same(view, selprof_mapping.memory + start, size))
            continue;
        if (!selprof_try_store(view))
            return false;
        selprof_copy(view, selprof_mapping.memory + start, size);
    }
    return !has_lost_store[RELATIVES_PROFILE];
}

/* Through a mapping, as the kept descriptor writes only at the file's end. */
static long write_changes(long file, uint64_t start, uint64_t end)
{
    for (struct piece piece; start < end; start = piece.start + piece.size) {
        piece = selprof_piece_at(&selprof_layout, start & ~(LARGEST_PAGE - 1), end);
        if (piece.is_hole)
            continue;
        long view = selprof_map_part(0, piece.size, file, piece.position);
        if (has_failed(view))
            return view;
        selprof_guard(RELATIVES_PROFILE, view, piece.size);
        bool is_written =
            copy_changes(at_address(view + start - piece.start), start, piece.start + piece.size);
        selprof_guard(RELATIVES_PROFILE, 0, 0);
        KERNEL(munmap, view, piece.size);
        if (!is_written)
            return -ENOSPC;
    }
    return 0;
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

void selprof_write_back(void)
{
    if (!selprof_file.is_private)
        return;
    uint64_t length;
    long file = selprof_open_own_file(&length);
    long error = file < 0 ? file : write_profile(file);
    if (error)
        selprof_warn(selprof_file.path, error);
    if (file < 0)
        return;
    if (error)
        mark_as_stale(file);
    else if (selprof_file.storage == STORAGE_OWN)
        selprof_set_length(file, round_up(selprof_file.committed, PAGE) - selprof_file.hole_size);
    selprof_close_own_file(file);
}
