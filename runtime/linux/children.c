#include "runtime/linux/children.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "abi/packing.h"
#include "runtime/hosted/budget.h"
#include "runtime/hosted/child.h"
#include "runtime/hosted/ended.h"
#include "runtime/linux/full_disk.h"
#include "runtime/linux/reservation.h"

enum {
    /* The first children keep their profiles to themselves, up to either of these. */
    CHILDREN_BEFORE_REUSE = 64,
    SIZE_BEFORE_REUSE = 8 << 20,
    CHILDREN_TRIED = 16
};

/* The parent makes or chooses an entry and clears its `pid`. Until the child sets that, the entry
 * is the child's to write. */
struct child_entry {
    selprof_offset older;
    uint32_t pid;
    uint32_t inherited_size; /* 0 if the entry has no profile */
    selprof_offset modules;
    struct embedding embedding; /* all 0 for a file of its own */
    uint64_t inode;
    uint64_t fingerprint; /* of the latest fork snapshot whose records the profile has */
    char name[sizeof selprof_profile->program + 64];
};

static const char *base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        name = *path == '/' ? path + 1 : name;
    return name;
}

static void write_path(char *path, const struct child_entry *child)
{
    size_t folder_length = base_name(selprof_file.path) - selprof_file.path;
    selprof_copy(path, selprof_file.path, folder_length);
    selprof_append(&(struct text){path, PATH_MAX, folder_length}, child->name);
}

/* A child that had fewer privileges could have left addresses in its profile that the next one's
 * probes would write to. So a file that was reserved is never reused. */
static bool may_reuse(struct file_status status)
{
    return !is_reserved_length(status.length) && !(status.mode & MODE_KEPT_APART);
}

/* Trim an ended child's file, or remove it if it has nothing to report. Gives the length it keeps.
 */
static uint32_t tidy(struct child_entry *child)
{
    LARGE static char path[PATH_MAX];
    write_path(path, child);
    struct file_status status;
    long file =
        child->embedding.position ? -ENOENT : selprof_reopen_file(path, child->inode, &status);
    if (file < 0)
        return 0;
    uint64_t length = status.length;
    if (!may_reuse(status))
        child->inherited_size = 0;
    uint64_t size = length < selprof_mapping.max_size ? length : selprof_mapping.max_size;
    long mapped = KERNEL(mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    uint32_t kept = 0;
    if (!has_failed(mapped) && size >= sizeof(struct profile)) {
        struct profile *profile = at_address(mapped);
        selprof_guard(RELATIVES_PROFILE, mapped, size);
        KERNEL(madvise, mapped, size, MADV_RANDOM);
        size_t used = profile->recorded.size < size ? profile->recorded.size : size;
        kept = used;
        bool is_short = selprof_may_pack(length) ? selprof_pack_file(file, length)
                                                 : selprof_trim(file, profile, length);
        if (is_short && selprof_is_unused(&profile->recorded, used)) {
            KERNEL(unlinkat, AT_FDCWD, path, 0);
            kept = child->inherited_size = 0;
        }
    }
    selprof_guard(RELATIVES_PROFILE, 0, 0);
    KERNEL(munmap, mapped, size);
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

static struct child_entry *find_ended_child(void)
{
    struct port_profile *port = &profile_state->port;
    selprof_offset first = port->next_child_to_try ? port->next_child_to_try : port->children;
    selprof_offset next = first;
    for (int tries = 0; next && tries < CHILDREN_TRIED && (!tries || next != first); tries++) {
        struct child_entry *child = at(next);
        next = port->next_child_to_try = child->older ? child->older : port->children;
        if (has_ended(child))
            return child;
    }
    return NULL;
}

selprof_offset selprof_choose_child_entry(const struct fork_snapshot *snapshot)
{
    /* The child could not tell this process that it has found no space. */
    if (selprof_file.is_private)
        set_profile_flag(SELPROF_PROFILE_INCOMPLETE);
    if (selprof_file.storage == STORAGE_MEMORY || selprof_file.is_private)
        return 0;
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
    bool is_kept_apart = !child->embedding.position &&
                         port->retired_children < CHILDREN_BEFORE_REUSE &&
                         port->retired_size < SIZE_BEFORE_REUSE;
    bool fits = child->inherited_size >= snapshot->needed_size &&
                child->modules == selprof_profile->modules;
    if (child->inherited_size && (is_kept_apart || !fits)) {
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

static long reopen(struct child_entry *child)
{
    write_path(selprof_file.path, child);
    struct file_status status;
    long file = selprof_reopen_file(selprof_file.path, child->inode, &status);
    if (file >= 0 && may_reuse(status) && status.length >= child->inherited_size &&
        !selprof_grow_mapping(status.length)) {
        selprof_capacity = selprof_mapping.max_size;
        selprof_file.storage = STORAGE_GROWING;
        selprof_file.length = status.length;
        selprof_file.inode = child->inode;
        return file;
    }
    if (file >= 0)
        KERNEL(close, file);
    retire(child);
    return -ENOENT;
}

/* With some to spare, so that the profile still fits when the parent forks from other calls. */
static uint32_t choose_inherited_size(const struct fork_snapshot *snapshot)
{
    uint32_t needed = snapshot->needed_size;
    uint32_t parents = snapshot->profile.inherited_size;
    return round_up(needed + (needed > parents ? (needed - parents) / 4 : 0) + 4 * PAGE, PAGE);
}

/* Where a child's profile will lie. */
struct storage_found {
    long file;     /* a descriptor; or a negative errno */
    long embedded; /* without a file: the address of an embedded profile, or 0 */
    bool is_new;
};

static struct storage_found find_storage(const struct fork_snapshot *snapshot,
                                         struct child_entry *child)
{
    struct storage_found found = {.file = -ENOENT};
    selprof_file.needs_trim = false;
    if (child->inherited_size && !child->embedding.position)
        found.file = reopen(child);
    if (!child->inherited_size) {
        found.is_new = true;
        child->inherited_size = choose_inherited_size(snapshot);
        child->modules = snapshot->profile.recorded.modules;
        child->embedding = (struct embedding){0};
        found.file = selprof_create_profile_file(snapshot->profile.recorded.program,
                                                 selprof_unix_ns(), child->inherited_size);
        child->inode = selprof_file.inode;
        selprof_append(&(struct text){child->name, sizeof child->name, 0},
                       base_name(selprof_file.path));
        if (found.file < 0)
            child->embedding = selprof_take_spare_space(child->inherited_size);
    }
    if (child->embedding.position)
        found.embedded = selprof_map_embedded(child->embedding);
    else if (found.file >= 0)
        selprof_forget_reservation();
    return found;
}

static long map_storage(struct storage_found found)
{
    if (found.embedded)
        return selprof_move_mapping_here(found.embedded);
    if (found.file < 0)
        return found.file;
    long error = selprof_map_guarded(found.file);
    KERNEL(close, found.file);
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

/* For a profile that lacks some of the snapshot's records. Fails if the parent's is still mapped.
 */
static bool copy_records(const struct fork_snapshot *snapshot, selprof_offset entry,
                         struct child_entry *child, struct storage_found *found)
{
    uint64_t parent_size = entry + sizeof *child;
    parent_size = round_up(
        parent_size > snapshot->needed_size ? parent_size : snapshot->needed_size, LARGEST_PAGE);
    selprof_grow_mapping(choose_inherited_size(snapshot) + PAGE);
    long moved = selprof_move_mapping_aside(parent_size);
    if (has_failed(moved))
        return false;
    char *parent = at_address(moved);
    selprof_guard(RELATIVES_PROFILE, moved, parent_size);

    long error = map_storage(*found);
    if (!error && !found->is_new)
        resume_profile();
    if (!error && ((found->is_new && !begin_profile(snapshot, parent, child->inherited_size)) ||
                   !selprof_inherit_records(snapshot, parent)))
        error = -ENOSPC;
    if (error) {
        if (found->file >= 0 && found->is_new)
            KERNEL(unlinkat, AT_FDCWD, selprof_file.path, 0);
        __atomic_fetch_add(&((struct selprof_header *)parent)->lost_children, 1, __ATOMIC_RELAXED);
        child->inherited_size = found->embedded = 0;
        selprof_fall_back_to_memory(error);
        begin_profile(snapshot, parent, choose_inherited_size(snapshot));
        selprof_inherit_records(snapshot, parent);
    }
    if (entry) {
        child->fingerprint = snapshot->fingerprint;
        *(struct child_entry *)(parent + entry) = *child;
        hand_back((struct child_entry *)(parent + entry));
    }
    selprof_guard(RELATIVES_PROFILE, 0, 0);
    KERNEL(munmap, parent, parent_size);
    return true;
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
    if (has_large_selection(&snapshot->profile))
        selprof_ask_for_huge_pages();
    struct storage_found found = find_storage(snapshot, &child);
    /* The slots name the parent's blocks, whose offsets the child may give to other records. */
    port_clear_slots();
    bool is_ready = !found.is_new && found.file >= 0 && child.fingerprint == snapshot->fingerprint;
    if (is_ready)
        hand_back(at(entry));
    if (is_ready && !selprof_map_guarded(found.file)) {
        KERNEL(close, found.file);
        resume_profile();
    } else if (!copy_records(snapshot, entry, &child, &found)) {
        return false; /* it goes on counting in its parent's profile */
    }
    selprof_profile->pid = KERNEL(getpid);
    selprof_profile->parent_pid = KERNEL(getppid);
    if (selprof_mapping.has_huge_pages)
        selprof_use_huge_slots(profile_state->inherited_size);
    if (running_context != &selprof_no_context)
        selprof_warm_up(running_context);
    bool needs_sampler = selprof_inherit_calls(snapshot);
    selprof_publish_magic(selprof_profile);
    if (found.is_new && found.embedded)
        selprof_link_embedded(child.embedding);
    return needs_sampler;
}
