#include "runtime/linux/children.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "runtime/hosted/budget.h"
#include "runtime/hosted/child.h"
#include "runtime/hosted/ended.h"
#include "runtime/linux/apart.h"
#include "runtime/linux/descriptor.h"
#include "runtime/linux/full_disk.h"
#include "runtime/linux/shared_file.h"
#include "runtime/linux/storage.h"

enum {
    /* The first children keep their profiles to themselves, up to either of these. */
    CHILDREN_BEFORE_REUSE = 64,
    SIZE_BEFORE_REUSE = 8 << 20,
    CHILDREN_TRIED = 16,
    /* After so many profiles that lacked some of a child's records, the next has no holes. */
    MISFITS_WITH_HOLES = 4
};

/* The parent makes or chooses an entry and clears its `pid`. Until the child sets that, the entry
 * is the child's to write. */
struct child_entry {
    selprof_offset older;
    uint32_t pid;
    uint32_t inherited_size; /* 0 if the entry has no profile */
    selprof_offset modules;
    uint32_t position; /* of an embedded profile; 0 for a file of its own */
    uint32_t misfits;
    struct coverage holes;
    struct coverage needed; /* by the children that this entry's profiles were made for */
    uint64_t inode;
    uint64_t fingerprint; /* of the latest fork snapshot whose records the profile has */
    char name[sizeof selprof_profile->program + 64];
};

/* Of a child's profile, while it is being tidied or taken over. */
LARGE static struct layout layout;

/* Trim an ended child's file, or remove it if it has nothing to report. Gives the length it keeps.
 */
static uint32_t tidy(struct child_entry *child)
{
    LARGE static char path[PATH_MAX];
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
    long mapped =
        length < sizeof(struct profile) ? -EIO : selprof_map_elsewhere(size, file, &layout);
    uint64_t kept = 0;
    if (!has_failed(mapped)) {
        const struct profile *profile = at_address(mapped);
        selprof_guard(RELATIVES_PROFILE, mapped, size);
        uint64_t used = profile->recorded.size < size ? profile->recorded.size : size;
        kept = used - hole_size;
        if (selprof_trim(file, profile, length, hole_size) &&
            selprof_is_unused(&profile->recorded, used)) {
            selprof_path_in_run(path, child->name);
            KERNEL(unlinkat, AT_FDCWD, path, 0);
            kept = child->inherited_size = 0;
        }
        selprof_guard(RELATIVES_PROFILE, 0, 0);
        KERNEL(munmap, mapped, size);
    }
    KERNEL(close, file);
    return kept < SIZE_BEFORE_REUSE ? kept : SIZE_BEFORE_REUSE;
}

/* Nothing will use the profile again. */
static uint32_t retire(struct child_entry *child)
{
    child->inherited_size = 0;
    return tidy(child);
}

/* After an exec the child is done with its profile too, but nothing tells of that. */
static bool has_ended(const struct child_entry *child)
{
    uint32_t pid = __atomic_load_n(&child->pid, __ATOMIC_ACQUIRE);
    return pid && KERNEL(kill, pid, 0) == -ESRCH;
}

/* The search starts at the last one found, so that few profiles serve while few children live. */
static struct child_entry *find_ended_child(void)
{
    struct port_profile *port = &profile_state->port;
    selprof_offset first = port->next_child_to_try ? port->next_child_to_try : port->children;
    for (int tries = 0; first && tries < CHILDREN_TRIED; tries++) {
        struct child_entry *child = at(tries ? port->next_child_to_try : first);
        if (has_ended(child))
            return child;
        port->next_child_to_try = child->older ? child->older : port->children;
        if (port->next_child_to_try == first)
            break;
    }
    return NULL;
}

static bool has_space_for(const struct child_entry *child, const struct fork_snapshot *snapshot)
{
    struct coverage needed = coarsened(snapshot->coverage, part_size(child->holes));
    return child->inherited_size >= snapshot->needed_size &&
           !(needed.parts & coarsened(child->holes, part_size(needed)).parts);
}

selprof_offset selprof_choose_child_entry(const struct fork_snapshot *snapshot)
{
    /* The child could not tell this process that it has found no space. */
    if (selprof_file.is_private)
        set_profile_flag(SELPROF_PROFILE_INCOMPLETE);
    if (selprof_file.storage == STORAGE_MEMORY || selprof_file.is_private)
        return 0;
    selprof_share_file();
    struct port_profile *port = &profile_state->port;
    struct child_entry *child = find_ended_child();
    if (!child) {
        if (!(child = selprof_allocate(sizeof *child)))
            return 0;
        if (!port->children)
            selprof_keep_slots_from_children();
        child->older = port->children;
        publish(&port->children, child);
    }
    child->pid = 0;
    bool is_kept_apart = !child->position && port->retired_children < CHILDREN_BEFORE_REUSE &&
                         port->retired_size < SIZE_BEFORE_REUSE;
    bool fits = has_space_for(child, snapshot) && child->modules == selprof_profile->modules;
    if (child->inherited_size && (is_kept_apart || !fits)) {
        child->misfits += !is_kept_apart;
        uint32_t kept = retire(child);
        port->retired_children += is_kept_apart;
        port->retired_size += is_kept_apart ? kept : 0;
    }
    return offset_of(child);
}

void selprof_tidy_children(void)
{
    struct child_entry *child;
    for (selprof_offset next = profile_state->port.children; next; next = child->older) {
        child = at(next);
        if (has_ended(child) && child->inherited_size)
            tidy(child);
    }
}

/* Gives the layout of a profile with these holes, as selprof_map() wants it. */
static const struct layout *lay_out(struct coverage holes)
{
    selprof_file.hole_size = holes.parts ? selprof_lay_out(&layout, holes) : 0;
    return holes.parts ? &layout : NULL;
}

/* Where a child's profile will lie. */
struct storage_found {
    long file; /* a descriptor, perhaps the kept one; or a negative errno */
    const struct layout *layout;
    bool is_new;
};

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
    retire(child);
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

/* With some to spare, so that the profile still fits when the parent forks from other calls. */
static uint32_t choose_inherited_size(const struct fork_snapshot *snapshot, struct coverage holes)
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
    child->inherited_size = choose_inherited_size(snapshot, child->holes);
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

static struct storage_found find_storage(const struct fork_snapshot *snapshot,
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

static long map_storage(struct storage_found found)
{
    long error = found.file < 0 ? found.file : selprof_map_guarded(found.file, found.layout);
    if (found.file >= 0)
        selprof_close_own_file(found.file);
    return error;
}

static void resume_profile(void)
{
    /* A store comes first, or the page would fault twice. */
    __atomic_store_n(&selprof_profile->pid, KERNEL(getpid), __ATOMIC_SEQ_CST);
    selprof_file.committed = round_up(selprof_profile->size, PAGE);
    selprof_close_ended_process();
}

static bool begin_profile(const struct fork_snapshot *snapshot, const char *parent,
                          uint32_t inherited_size)
{
    selprof_file.committed = inherited_size;
    if (!selprof_begin_child_profile(snapshot, parent, inherited_size))
        return false;
    selprof_publish_layout(&selprof_layout);
    selprof_profile->start_unix_ns = selprof_unix_ns();
    /* The more children a parent has had, the fewer of its grandchildren are kept apart. */
    uint32_t siblings = snapshot->profile.port.retired_children;
    profile_state->port.retired_children =
        siblings < CHILDREN_BEFORE_REUSE ? siblings * 8 : siblings;
    profile_state->port.retired_size = snapshot->profile.port.retired_size;
    return true;
}

/* The entry is the parent's again. In a namespace of its own, the child's number means nothing to
 * the parent, which then never takes it to have ended. */
static void hand_back(struct child_entry *listed)
{
    __atomic_store_n(&listed->pid, KERNEL(getppid) ? KERNEL(getpid) : 0, __ATOMIC_RELEASE);
}

/* Gives whether it needs the sampler. */
static bool take_over(const struct fork_snapshot *snapshot)
{
    selprof_profile->pid = KERNEL(getpid);
    selprof_profile->parent_pid = KERNEL(getppid);
    if (selprof_mapping.has_huge_pages)
        selprof_use_huge_slots(profile_state->inherited_size);
    if (running_context != &selprof_no_context)
        selprof_warm_up(running_context);
    bool needs_sampler = selprof_inherit_calls(snapshot);
    selprof_publish_magic(selprof_profile);
    return needs_sampler;
}

/* The part of the parent's profile that the child reads, where it stays mapped meanwhile. */
struct parents_view {
    long address; /* 0 while it is mapped only in the child's place; or a negative errno */
    uint64_t size;
};

/* The mapping can be moved later, if it is needed at all, unless a filter refuses that. */
static struct parents_view view_parent(const struct fork_snapshot *snapshot, selprof_offset entry)
{
    uint64_t end = entry + sizeof(struct child_entry);
    struct parents_view view = {
        0, round_up(end > snapshot->needed_size ? end : snapshot->needed_size, LARGEST_PAGE)};
    if (selprof_may_move_mapping())
        return view;
    uint64_t length;
    long file = entry ? selprof_open_own_file(&length) : -ENOENT;
    view.address = file < 0 ? file : selprof_map_elsewhere(view.size, file, &selprof_layout);
    if (file >= 0)
        selprof_close_own_file(file);
    return view;
}

/* The child is left with its parent's profile. Records of its own would collide with the parent's.
 */
static bool give_up(void)
{
    __atomic_fetch_add(&selprof_profile->lost_children, 1, __ATOMIC_RELAXED);
    selprof_arena_full = true;
    selprof_fast_path_is_safe = false;
    return false;
}

/* For a profile that lacks some of the snapshot's records. Gives what take_over() does. */
static bool start_by_copying(const struct fork_snapshot *snapshot, selprof_offset entry,
                             struct parents_view view, struct child_entry *child,
                             struct storage_found *found)
{
    uint32_t size_in_memory = choose_inherited_size(snapshot, (struct coverage){0});
    selprof_grow_mapping(size_in_memory + PAGE);
    if (!view.address && has_failed(view.address = selprof_move_mapping_aside(view.size)))
        return give_up();
    char *parent = at_address(view.address);
    selprof_guard(RELATIVES_PROFILE, view.address, view.size);

    long error = map_storage(*found);
    if (!error && !found->is_new)
        resume_profile();
    if (!error && ((found->is_new && !begin_profile(snapshot, parent, child->inherited_size)) ||
                   !selprof_inherit_records(snapshot, parent)))
        error = -ENOSPC;
    if (error) {
        if (found->file >= 0 && found->is_new && !child->position)
            KERNEL(unlinkat, AT_FDCWD, selprof_file.path, 0);
        __atomic_fetch_add(&((struct selprof_header *)parent)->lost_children, 1, __ATOMIC_RELAXED);
        child->inherited_size = child->position = 0;
        selprof_fall_back_to_memory(error);
        begin_profile(snapshot, parent, size_in_memory);
        selprof_inherit_records(snapshot, parent);
    }
    /* No other child may reuse a profile that readers would not find. */
    bool needs_sampler = take_over(snapshot);
    if (found->is_new && child->position)
        selprof_link_embedded();
    if (entry) {
        child->fingerprint = snapshot->fingerprint;
        *(struct child_entry *)(parent + entry) = *child;
        hand_back((struct child_entry *)(parent + entry));
    }
    selprof_guard(RELATIVES_PROFILE, 0, 0);
    KERNEL(munmap, parent, view.size);
    return needs_sampler;
}

bool selprof_start_child_profile(const struct fork_snapshot *snapshot, selprof_offset entry)
{
    static struct child_entry child;
    child = (struct child_entry){0};
    if (entry) {
        /* A store comes first, or the page would fault twice. */
        __atomic_store_n(&((struct child_entry *)at(entry))->pid, 0, __ATOMIC_SEQ_CST);
        child = *(struct child_entry *)at(entry);
    }
    struct parents_view view = view_parent(snapshot, entry);
    if (has_failed(view.address))
        return give_up();
    if (has_large_selection(&snapshot->profile))
        selprof_ask_for_huge_pages();
    struct storage_found found = find_storage(snapshot, &child);
    /* The slots name the parent's blocks, whose offsets the child may give to other records. */
    port_clear_slots();
    bool is_ready = !found.is_new && found.file >= 0 && child.fingerprint == snapshot->fingerprint;
    if (!is_ready)
        return start_by_copying(snapshot, entry, view, &child, &found);
    hand_back(at(entry));
    long error = map_storage(found);
    if (error) {
        found.file = error;
        return start_by_copying(snapshot, entry, view, &child, &found);
    }
    if (view.address)
        KERNEL(munmap, view.address, view.size);
    resume_profile();
    return take_over(snapshot);
}
