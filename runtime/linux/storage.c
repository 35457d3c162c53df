#include "runtime/linux/storage.h"

#include <errno.h>

#include "runtime/hosted/budget.h"
#include "runtime/linux/descriptor.h"
#include "runtime/linux/full_disk.h"
#include "runtime/linux/shared_file.h"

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

static long lengthen(uint64_t length)
{
    if (selprof_file.storage == STORAGE_SHARED)
        return selprof_extend_to(length);
    length -= selprof_file.hole_size;
    if (selprof_kept_descriptor())
        return selprof_lengthen_kept_file(selprof_file.length - selprof_file.hole_size, length);
    return selprof_lengthen_by_path(length);
}

long selprof_grow_storage(uint64_t length)
{
    if (selprof_file.is_private)
        return -ENOSPC;
    uint64_t capacity =
        selprof_file.storage == STORAGE_OWN ? selprof_allowed_capacity() : selprof_mapping.max_size;
    bool has_exited = selprof_profile->flags & SELPROF_PROFILE_EXITED;
    uint64_t wanted = in_whole_pages(has_exited ? length : round_up(length, SELPROF_EXTENT_UNIT));
    length = wanted < capacity ? wanted : capacity;
    long error = 0;
    if (length > selprof_file.length && !(error = selprof_grow_mapping(length)) &&
        !(selprof_file.storage != STORAGE_MEMORY && (error = lengthen(length)))) {
        selprof_set_usable_length(length);
        selprof_file.needs_trim = true;
    }
    selprof_capacity = error || capacity < selprof_file.length ? selprof_file.length : capacity;
    if (error || wanted <= selprof_file.length)
        return error;
    return capacity < selprof_mapping.max_size ? -EFBIG : -EOVERFLOW;
}

static long grow(uint64_t size)
{
    uint64_t headroom = selprof_headroom();
    if (size + headroom / 2 <= selprof_file.length)
        return 0;
    long error = selprof_grow_storage(size + headroom);
    return size <= selprof_file.length ? 0 : error;
}

bool port_extend_profile(uint64_t size)
{
    long error = grow(size);
    if (!error && size > selprof_file.committed) {
        error = commit(selprof_file.committed, size);
        /* A child that is still starting must fail, so that its parent learns of it. */
        if (error && selprof_profile->magic[0] && selprof_leave_disk())
            error = 0;
        if (!error)
            selprof_file.committed = round_up(size, PAGE);
    }
    if (error)
        selprof_warn(selprof_file.path, error);
    selprof_update_budget();
    return !error;
}

bool selprof_trim(long file, const struct profile *profile, uint64_t length, uint64_t hole_size)
{
    uint64_t size = in_whole_pages(profile->recorded.size) - hole_size;
    return !selprof_is_stale(length) && !profile->port.taken_units && size <= length &&
           !selprof_set_length(file, size);
}

void selprof_trim_file(void)
{
    if (!selprof_file.needs_trim || selprof_file.is_private || selprof_file.storage != STORAGE_OWN)
        return;
    uint64_t length;
    long file = selprof_open_own_file(&length);
    if (file < 0)
        return;
    if (selprof_trim(file, profile_state, length, selprof_file.hole_size))
        selprof_set_usable_length(in_whole_pages(selprof_profile->size));
    selprof_close_own_file(file);
}
