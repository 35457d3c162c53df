#include "runtime/linux/children.h"

#include <errno.h>
#include <fcntl.h>

#include "runtime/hosted/budget.h"
#include "runtime/hosted/ended.h"
#include "runtime/linux/apart.h"
#include "runtime/linux/full_disk.h"
#include "runtime/linux/shared_file.h"
#include "runtime/linux/storage.h"

enum { CHILDREN_TRIED = 16, OFFER_NS = 250000000 };

/* Trim an ended child's file, or remove it if it has nothing to report. Gives the length it keeps.
 */
static uint32_t tidy(struct child_entry *child)
{
    LARGE static char path[PATH_MAX];
    LARGE static struct layout layout;
    selprof_path_in_run(path, child->name);
    uint64_t length;
    long file = child->position ? -ENOENT : selprof_reopen_file(path, child->inode, &length);
    if (file < 0)
        return 0;
    if (selprof_is_kept_apart(child->inode, length, path)) {
        child->inherited_size = 0;
        selprof_remove_apart_marker(child->inode);
    }
    uint64_t hole_size = selprof_lay_out(&layout, child->holes);
    uint64_t size = length + hole_size;
    size = size < selprof_mapping.max_size ? size : selprof_mapping.max_size;
    uint64_t magic = 0; /* by a read, as a blank file's first page may have no space on the disk */
    bool is_unused =
        length >= sizeof(struct profile) && !selprof_read_all(file, &magic, sizeof magic) && !magic;
    long mapped = magic ? selprof_map_elsewhere(size, file, &layout) : -EIO;
    uint64_t kept = 0;
    if (!has_failed(mapped)) {
        struct profile *profile = at_address(mapped);
        selprof_guard(RELATIVES_PROFILE, mapped, size);
        uint64_t used = profile->recorded.size < size ? profile->recorded.size : size;
        kept = used - hole_size;
        is_unused = selprof_trim(file, profile, length, hole_size) &&
                    selprof_is_unused(&profile->recorded, used);
        if (!child->inherited_size)
            profile->port.lender_start = 0;
        selprof_guard(RELATIVES_PROFILE, 0, 0);
        KERNEL(munmap, mapped, size);
    }
    KERNEL(close, file);
    if (is_unused) {
        selprof_path_in_run(path, child->name);
        KERNEL(unlinkat, AT_FDCWD, path, 0);
        kept = child->inherited_size = 0;
    }
    return kept < SIZE_BEFORE_REUSE ? kept : SIZE_BEFORE_REUSE;
}

uint32_t selprof_retire(struct child_entry *child)
{
    child->inherited_size = 0;
    return tidy(child);
}

/* Gives whether no child uses the entry now. After an exec the child is done with its profile too,
 * but nothing tells of that. */
static bool reclaim(struct child_entry *child)
{
    uint64_t state = __atomic_load_n(&child->state, __ATOMIC_ACQUIRE);
    if (state & ENTRY_OFFERED) {
        uint64_t age = (port_clock() - state) % ENTRY_STARTING;
        return age > ticks_in(OFFER_NS) &&
               __atomic_compare_exchange_n(&child->state, &state, NO_SUCH_PID, false,
                                           __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
    }
    if (KERNEL(kill, (uint32_t)state, 0) != -ESRCH)
        return false;
    /* A child that was killed while starting may have left records half made. */
    if (__atomic_load_n(&child->state, __ATOMIC_ACQUIRE) & ENTRY_STARTING && child->inherited_size)
        selprof_retire(child);
    return true;
}

/* The search starts at the last one found, so that few profiles serve while few children live. */
static struct child_entry *find_ended_child(void)
{
    struct port_profile *port = &profile_state->port;
    selprof_offset first = port->next_child_to_try ? port->next_child_to_try : port->children;
    selprof_offset next = first;
    for (int tries = 0; next && tries < CHILDREN_TRIED && (!tries || next != first); tries++) {
        struct child_entry *child = at(next);
        if (reclaim(child))
            return child;
        next = port->next_child_to_try = child->older ? child->older : port->children;
    }
    return NULL;
}

static bool has_space_for(const struct child_entry *child, const struct fork_snapshot *snapshot)
{
    struct coverage needed = coarsened(snapshot->coverage, part_size(child->holes));
    return child->inherited_size >= snapshot->needed_size &&
           !(needed.parts & coarsened(child->holes, part_size(needed)).parts);
}

struct entry_offer selprof_offer_child_entry(const struct fork_snapshot *snapshot)
{
    /* The child could not tell this process that it has found no space. */
    if (selprof_file.is_private)
        set_profile_flag(SELPROF_PROFILE_INCOMPLETE);
    if (selprof_file.storage == STORAGE_MEMORY || selprof_file.is_private)
        return (struct entry_offer){0};
    selprof_share_file();
    struct port_profile *port = &profile_state->port;
    struct child_entry *child = find_ended_child();
    if (!child) {
        if (!(child = selprof_allocate(sizeof *child)))
            return (struct entry_offer){0};
        child->state = ENTRY_OFFERED;
        if (!port->children)
            selprof_keep_slots_from_children();
        child->older = port->children;
        publish(&port->children, child);
    }
    if (child->state == NO_SUCH_PID) /* such children cannot tell which of them have ended */
        selprof_archive_ended_files(selprof_profile->program);
    bool is_among_first = !child->position && port->retired_children < CHILDREN_BEFORE_REUSE &&
                          port->retired_size < SIZE_BEFORE_REUSE;
    bool fits = has_space_for(child, snapshot) && child->modules == selprof_profile->modules;
    if (child->inherited_size && (is_among_first || !fits)) {
        child->misfits += !is_among_first;
        uint32_t kept = selprof_retire(child);
        port->retired_children += is_among_first;
        port->retired_size += is_among_first ? kept : 0;
    }
    if (child->inherited_size || selprof_file.storage == STORAGE_SHARED)
        port->lent_at = port_clock();
    child->state = ENTRY_OFFERED + port_clock() % ENTRY_STARTING;
    return (struct entry_offer){offset_of(child), child->state};
}

void selprof_tidy_children(void)
{
    struct child_entry *child;
    for (selprof_offset next = profile_state->port.children; next; next = child->older) {
        child = at(next);
        if (reclaim(child) && child->inherited_size)
            tidy(child);
    }
}
