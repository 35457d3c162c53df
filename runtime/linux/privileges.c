/* Keeping the means to record through a change that may take them away: of the user, the root
 * folder, a namespace, a seccomp filter or the limit on a file's size. */
#include <sys/mman.h>

#include "runtime/hosted/budget.h"
#include "runtime/linux/apart.h"
#include "runtime/linux/descriptor.h"
#include "runtime/linux/shared_file.h"
#include "runtime/linux/storage.h"

#define MAPPED_AHEAD (BASE_SIZE_LIMIT / 2 * 3)

/* Where the file will never grow again, these stand in for BASE_SIZE_LIMIT. They are less, since
 * the process may also be unable to shorten it. A server may have a worker for each connection. */
#define BASE_RESERVE (UINT64_C(16) << 20)
#define WORKERS_BASE_RESERVE (UINT64_C(1) << 20)

enum { MOST_UNDONE = 16 }; /* some servers change their user for each request */

static struct {
    uint32_t under_way, undone;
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

/* A daemon is forked too, but into a session of its own. */
static uint64_t base_reserve(void)
{
    bool is_worker = selprof_profile->flags & SELPROF_PROFILE_FORKED &&
                     KERNEL(getsid, 0) == KERNEL(getsid, KERNEL(getppid));
    return is_worker ? WORKERS_BASE_RESERVE : BASE_RESERVE;
}

/* In a shared file, all processes draw on one base reserve. */
static void reserve(bool may_lengthen)
{
    bool is_shared = selprof_file.storage == STORAGE_SHARED;
    selprof_file.is_reserved = true;
    selprof_grow_storage(selprof_profile->size + own_reserve() + (is_shared ? 0 : base_reserve()));
    if (is_shared && !may_lengthen)
        selprof_reserve_extents(BASE_RESERVE);
}

/* The least limit on the size of files that makes a reserve needless. */
static uint64_t ample_size_limit(void)
{
    uint64_t used =
        selprof_file.storage == STORAGE_SHARED ? selprof_taken_size() : selprof_profile->size;
    return used + own_reserve() + BASE_RESERVE;
}

static void prepare_for(const struct filter *filter)
{
    bool may_lengthen = selprof_could_lengthen_under(filter);
    if (!may_lengthen || (selprof_file.storage == STORAGE_SHARED &&
                          !selprof_could_add_extent_under(filter, selprof_kept_number)))
        reserve(may_lengthen);
}

void selprof_before_privilege_change(struct change change)
{
    port_lock();
    changes.under_way++;
    if (change.sets_mounts && (!selprof_profile || is_own_process()))
        changes.undone = MOST_UNDONE;
    if (has_file() && (!change.sets_size_limit || change.size_limit < ample_size_limit())) {
        keep_file();
        if (change.filter)
            prepare_for(change.filter);
        if (change.sets_size_limit)
            reserve(false);
    }
    /* The filter may refuse to grow the mapping, or to tell the limit on the file's size. */
    if (selprof_profile && change.filter) {
        selprof_grow_mapping(selprof_capacity < MAPPED_AHEAD ? selprof_capacity : MAPPED_AHEAD);
        selprof_allowed_length(0);
    }
    port_unlock();
}

static bool can_do_without_descriptor(void)
{
    uint64_t length, ample = ample_size_limit();
    long file = selprof_reopen_file(selprof_file.path, selprof_file.inode, &length);
    if (file >= 0)
        KERNEL(close, file);
    return file >= 0 && IS_ALLOWED(ftruncate, file, length) &&
           (!selprof_file.is_reserved || selprof_allowed_length(ample) == ample) &&
           selprof_can_make_file();
}

static void undo_preparations(void)
{
    changes.undone++;
    selprof_close_kept_descriptor();
    selprof_remove_apart_marker(selprof_file.inode);
    if (selprof_file.is_reserved) {
        selprof_file.is_reserved = false;
        selprof_trim_file();
        port_extend_profile(selprof_profile->size);
    }
}

void selprof_after_privilege_change(void)
{
    port_lock();
    if (!--changes.under_way && changes.undone < MOST_UNDONE && selprof_kept_number &&
        selprof_file.storage == STORAGE_OWN && is_own_process() && can_do_without_descriptor())
        undo_preparations();
    port_unlock();
}
