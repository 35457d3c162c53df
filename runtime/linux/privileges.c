/* Keeping the means to record through a change that may take them away: of the user, the root
 * folder, a namespace, a seccomp filter or the limit on a file's size. */
#include <sys/mman.h>

#include "runtime/hosted/budget.h"
#include "runtime/linux/apart.h"
#include "runtime/linux/descriptor.h"
#include "runtime/linux/shared_file.h"
#include "runtime/linux/storage.h"

#define MAPPED_AHEAD (BASE_SIZE_LIMIT / 2 * 3)

/* Where the file will never grow again, this stands in for BASE_SIZE_LIMIT. It is less, since the
 * process may also be unable to shorten the file. */
#define BASE_RESERVE (UINT64_C(16) << 20)

static struct {
    uint32_t under_way, harmless;
} changes;

static bool has_file(void)
{
    return selprof_profile && selprof_file.storage != STORAGE_MEMORY && is_own_process();
}

static void keep_file(void)
{
    if (selprof_kept_descriptor())
        return;
    if (selprof_file.storage != STORAGE_OWN || selprof_keep_apart())
        selprof_keep_descriptor();
}

/* The part of the size limit that follows the program, or the user's wish. */
static uint64_t own_reserve(void)
{
    uint64_t limit = selprof_profile->size_limit;
    if (selprof_chosen_limit)
        return limit / 2 * 3;
    return MIN_HEADROOM + (limit > BASE_SIZE_LIMIT ? limit - BASE_SIZE_LIMIT : 0);
}

/* In a shared file, all processes draw on one base reserve. */
static void reserve(bool may_lengthen)
{
    bool is_shared = selprof_file.storage == STORAGE_SHARED;
    selprof_file.is_reserved = true;
    selprof_grow_storage(selprof_profile->size + own_reserve() + (is_shared ? 0 : BASE_RESERVE));
    if (is_shared && !may_lengthen)
        selprof_reserve_extents(BASE_RESERVE);
}

static void prepare_for(const struct filter *filter)
{
    bool may_lengthen = selprof_could_lengthen_under(filter);
    if (!may_lengthen || (selprof_file.storage == STORAGE_SHARED &&
                          !selprof_could_add_extent_under(filter, selprof_kept_number)))
        reserve(may_lengthen);
}

void selprof_before_privilege_change(const struct filter *filter)
{
    port_lock();
    changes.under_way++;
    if (has_file()) {
        keep_file();
        if (filter)
            prepare_for(filter);
    }
    if (selprof_profile && filter) { /* which may refuse to grow the mapping, or tell the limit */
        selprof_grow_mapping(selprof_capacity < MAPPED_AHEAD ? selprof_capacity : MAPPED_AHEAD);
        selprof_allowed_length(0);
    }
    port_unlock();
}

static bool can_open_file(void)
{
    uint64_t length;
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &length);
    if (file >= 0)
        KERNEL(close, file);
    return file >= 0 && IS_ALLOWED(ftruncate, file, length);
}

void selprof_after_privilege_change(void)
{
    enum { MOST_UNDONE = 16 }; /* some servers change their user for each request */
    port_lock();
    if (!--changes.under_way && changes.harmless < MOST_UNDONE && has_file() &&
        selprof_file.storage == STORAGE_OWN && !selprof_file.is_reserved && can_open_file()) {
        changes.harmless++;
        selprof_close_kept_descriptor();
        selprof_remove_apart_marker(selprof_file.inode);
    }
    port_unlock();
}

void selprof_before_file_size_limit(uint64_t limit)
{
    port_lock();
    if (has_file() && limit < selprof_profile->size + own_reserve() + BASE_RESERVE) {
        keep_file();
        reserve(false);
    }
    port_unlock();
}
