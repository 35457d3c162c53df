#include "runtime/linux/child_storage.h"

#include <errno.h>

#include "runtime/hosted/budget.h"
#include "runtime/linux/apart.h"
#include "runtime/linux/descriptor.h"
#include "runtime/linux/shared_file.h"

/* After so many profiles that lacked some of a child's records, the next has no holes. */
enum { MISFITS_WITH_HOLES = 4 };

LARGE static struct layout layout;

/* Gives the layout of a profile with these holes, as selprof_map() wants it. */
static const struct layout *lay_out(struct coverage holes)
{
    selprof_file.hole_size = holes.parts ? selprof_lay_out(&layout, holes) : 0;
    return holes.parts ? &layout : NULL;
}

static struct storage_found reopen(struct child_entry *child)
{
    selprof_path_in_run(selprof_file.path, child->name);
    uint64_t length = 0;
    struct storage_found found = {selprof_reopen_file(selprof_file.path, child->inode, &length),
                                  lay_out(child->holes), false};
    length += selprof_file.hole_size;
    if (found.file >= 0 && !selprof_is_kept_apart(child->inode, length, selprof_file.path) &&
        length >= child->inherited_size && !selprof_grow_mapping(length)) {
        selprof_capacity = selprof_mapping.max_size;
        selprof_file.storage = STORAGE_OWN;
        selprof_file.length = length;
        selprof_file.inode = child->inode;
        selprof_path_in_run(selprof_file.path, child->name);
        return found;
    }
    if (found.file >= 0)
        KERNEL(close, found.file);
    selprof_retire(child);
    return (struct storage_found){.file = -ENOENT};
}

/* For the layout that has just been made or read, unless that has failed. */
static struct storage_found in_shared_file(long error, bool is_new)
{
    long kept = error ? 0 : selprof_kept_descriptor();
    if (!kept || (error = selprof_grow_mapping(selprof_length_of(&layout))))
        return (struct storage_found){.file = error ? error : -EBADF, .is_new = is_new};
    selprof_capacity = selprof_mapping.max_size;
    selprof_file.storage = STORAGE_SHARED;
    selprof_file.length = selprof_length_of(&layout);
    return (struct storage_found){kept, &layout, is_new};
}

/* What a child does not need of a large profile is left out of its file, which would otherwise be
 * as long as the parent's. Huge pages must stay aligned. */
static struct coverage choose_holes(const struct child_entry *child, uint32_t needed_size)
{
    enum { LEAST_WORTH = 1 << 20 };
    struct coverage holes =
        coarsened(child->needed, selprof_mapping.has_huge_pages ? HUGE_PAGE : 0);
    uint64_t below = (needed_size - 1) / part_size(holes);
    holes.parts = ~holes.parts & (below < COVERAGE_PARTS ? (UINT64_C(1) << below) - 1 : UINT64_MAX);
    if (child->misfits >= MISFITS_WITH_HOLES || needed_size < LEAST_WORTH)
        holes.parts = 0;
    return holes;
}

uint32_t selprof_choose_inherited_size(const struct fork_snapshot *snapshot, struct coverage holes)
{
    uint32_t needed = snapshot->needed_size;
    uint32_t parents = snapshot->profile.inherited_size;
    uint64_t spare = needed > parents ? (needed - parents) / 4 : 0;
    spare = holes.parts && part_size(holes) < spare ? part_size(holes) : spare;
    return round_up(needed + spare + 4 * PAGE, PAGE);
}

static struct storage_found make_storage(const struct fork_snapshot *snapshot,
                                         struct child_entry *child)
{
    child->needed = united(child->needed, snapshot->coverage);
    child->holes = choose_holes(child, snapshot->needed_size);
    child->inherited_size = selprof_choose_inherited_size(snapshot, child->holes);
    child->modules = snapshot->profile.recorded.modules;
    child->position = 0;
    struct storage_found found = {.layout = lay_out(child->holes), .is_new = true};
    found.file = selprof_create_profile_file(snapshot->profile.recorded.program, selprof_unix_ns(),
                                             child->inherited_size);
    child->inode = selprof_file.inode;
    selprof_append(&(struct text){child->name, sizeof child->name, 0}, selprof_own_file_name());
    if (found.file >= 0 || !selprof_kept_number)
        return found;
    selprof_lay_out(&layout, child->holes);
    found =
        in_shared_file(selprof_embed(&layout, child->inherited_size + MIN_SHARED_HEADROOM), true);
    child->position = layout.extents[0].position;
    return found;
}

struct storage_found selprof_find_storage(const struct fork_snapshot *snapshot,
                                          struct child_entry *child)
{
    selprof_file.needs_trim = selprof_file.is_reserved = false;
    struct storage_found found = {0};
    if (child->inherited_size && child->position)
        found = in_shared_file(selprof_read_embedded_layout(&layout, child->position), false);
    else if (child->inherited_size)
        found = reopen(child);
    if (!child->inherited_size)
        found = make_storage(snapshot, child);
    if (found.file >= 0 && !child->position)
        selprof_leave_shared_file();
    return found;
}

long selprof_map_storage(struct storage_found found)
{
    long error = found.file < 0 ? found.file : selprof_map_guarded(found.file, found.layout);
    if (found.file >= 0)
        selprof_close_own_file(found.file);
    return error;
}
