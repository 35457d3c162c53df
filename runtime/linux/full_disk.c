/* A copy-on-write disk that fills up. There a store into a page that has been written out may need
 * a new block, and raise SIGBUS. Even where it does not, btrfs first writes out all other pages in
 * search of space, so that nearly every probe faults. When space runs out, the profile therefore
 * goes on in private memory, and is written to its file at exit. */
#include <errno.h>
#include <linux/fs.h>
#include <sys/mman.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "runtime/linux/file.h"

#define BTRFS UINT32_C(0x9123683e)
#define ZFS UINT32_C(0x2fc12fc1)
#define BCACHEFS UINT32_C(0xca451a4e)

enum { LEAST_FREE_SPACE = 2 << 20, LOOK_PERIOD_NS = 100000000 };

static bool is_copy_on_write;
static uint64_t last_look;

static const struct statfs64 *disk_of(long file)
{
    static struct statfs64 disk;
#ifdef SYS_fstatfs64
    return KERNEL(fstatfs64, file, sizeof disk, &disk) ? NULL : &disk;
#else
    return KERNEL(fstatfs, file, &disk) ? NULL : &disk;
#endif
}

void selprof_inspect_disk(long file)
{
    const struct statfs64 *disk = disk_of(file);
    uint32_t type = disk ? (uint32_t)disk->f_type : 0;
    is_copy_on_write = type == BTRFS || type == ZFS || type == BCACHEFS;
    int flags = 0;
    if (is_copy_on_write && !KERNEL(ioctl, file, FS_IOC_GETFLAGS, &flags)) {
        flags = (flags & ~FS_COMPR_FL) | FS_NOCOW_FL;
        KERNEL(ioctl, file, FS_IOC_SETFLAGS, &flags);
    }
}

static long write_at(long file, uint64_t position, const void *bytes, size_t size)
{
    long error = KERNEL(lseek, file, position, SEEK_SET);
    return error < 0 ? error : selprof_write_all(file, bytes, size);
}

/* A private mapping of the same file starts with the same bytes, so other threads lose no count. */
static void leave_disk(long file)
{
    if (has_failed(KERNEL(mmap, selprof_mapping.memory, selprof_mapping.size,
                          PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file,
                          0)))
        return;
    selprof_file.storage = STORAGE_PRIVATE;
    /* The store gives this process its own copy, so that only the file gets the flag. */
    uint32_t flags =
        __atomic_fetch_or(&selprof_profile->flags, selprof_profile->flags, __ATOMIC_SEQ_CST);
    flags |= SELPROF_PROFILE_INCOMPLETE;
    write_at(file, offsetof(struct selprof_header, flags), &flags, sizeof flags);
}

static void look_at_disk(void)
{
    struct file_status status;
    long file = selprof_file.storage == STORAGE_GROWING && is_own_process()
                    ? selprof_reopen_file(selprof_file.path, selprof_file.inode, &status)
                    : -ENOENT;
    if (file < 0)
        return;
    const struct statfs64 *disk = disk_of(file);
    if (disk && disk->f_bavail * disk->f_bsize < LEAST_FREE_SPACE &&
        !(selprof_profile->flags & SELPROF_PROFILE_EXITED))
        leave_disk(file);
    KERNEL(close, file);
}

void port_watch_storage(uint64_t now)
{
    if (!is_copy_on_write || now - last_look < ticks_in(LOOK_PERIOD_NS))
        return;
    uint64_t mask = port_block_signals();
    if (selprof_try_lock()) {
        last_look = now;
        look_at_disk();
        port_unlock();
    }
    port_restore_signals(mask);
}

/* A page that has not changed may be a hole, for which there is no space. */
static long write_changed_pages(long file)
{
    LARGE static char old[PAGE];
    long error = 0;
    for (uint64_t start = 0; !error && start < selprof_profile->size; start += PAGE) {
        KERNEL(lseek, file, start, SEEK_SET);
        if (selprof_read_all(file, old, PAGE) || !selprof_same(old, at(start), PAGE))
            error = write_at(file, start, at(start), PAGE);
    }
    return error;
}

void selprof_write_back(void)
{
    if (selprof_file.storage != STORAGE_PRIVATE)
        return;
    struct file_status status;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &status);
    long error = file < 0 ? file : write_changed_pages(file);
    if (error)
        selprof_warn(selprof_file.path, error);
    if (file >= 0) {
        selprof_set_length(file, round_up(selprof_file.committed, PAGE));
        KERNEL(close, file);
    }
}
