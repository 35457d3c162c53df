#include "runtime/linux/child_start.h"

#include <errno.h>
#include <fcntl.h>

#include "runtime/hosted/child.h"
#include "runtime/hosted/ended.h"
#include "runtime/linux/child_storage.h"
#include "runtime/linux/descriptor.h"
#include "runtime/linux/full_disk.h"
#include "runtime/linux/identity.h"
#include "runtime/linux/shared_file.h"

/* As the kernel gives them to the child. The second is 0 if the parent is in another namespace. */
static long own_pid, parent_pid;

/* A huge page that is read before it is written is split, and one for a few slots is cleared in
 * vain. */
static void prepare_busy_pages(void)
{
    selprof_use_small_slots();
    for (uint64_t left = profile_state->busy_pages; left; left &= left - 1) {
        uint64_t start = __builtin_ctzll(left) * HUGE_PAGE;
        port_commit(start, 1);
        if (!profile_state->has_few_slots)
            selprof_use_huge_slots(start, start + HUGE_PAGE);
    }
}

static void resume_profile(void)
{
    selprof_use_huge_pages();
    /* A store comes first, or the page would fault twice. */
    __atomic_store_n(&selprof_profile->pid, own_pid, __ATOMIC_SEQ_CST);
    selprof_file.committed = round_up(selprof_profile->size, PAGE);
    if (selprof_mapping.has_huge_pages)
        prepare_busy_pages();
    selprof_close_ended_process();
}

static bool begin_profile(const struct fork_snapshot *snapshot, const char *parent,
                          uint32_t inherited_size)
{
    selprof_file.committed = inherited_size;
    /* Each child that stores into a huge page pays for all of it. So the header gets a small one,
     * unless the child's own records would be left with small ones too. */
    if (inherited_size < HUGE_PAGE)
        selprof_use_huge_pages();
    if (!selprof_begin_child_profile(snapshot, parent, inherited_size))
        return false;
    selprof_use_huge_pages();
    if (selprof_mapping.has_huge_pages) {
        selprof_use_small_slots();
        selprof_use_huge_slots(round_up(inherited_size + 1, HUGE_PAGE), UINT64_MAX);
    }
    selprof_publish_layout(&selprof_layout);
    selprof_profile->start_unix_ns = selprof_unix_ns();
    /* The more children a parent has had, the fewer of its grandchildren keep their profiles. */
    uint32_t siblings = snapshot->profile.port.retired_children;
    profile_state->port.retired_children =
        siblings < CHILDREN_BEFORE_REUSE ? siblings * 8 : siblings;
    profile_state->port.retired_size = snapshot->profile.port.retired_size;
    return true;
}

/* Gives the entry that stays this child's, or 0. In a namespace of its own, the child's number
 * means nothing to the parent, so it takes the profile and leaves the entry free. */
static selprof_offset take_offer(struct entry_offer offer, struct child_entry *child)
{
    enum { INIT_PID = 1 }; /* which the parent never finds ended */
    struct child_entry *listed = at(offer.entry);
    uint64_t state = ENTRY_STARTING + (parent_pid && own_pid > 0 ? own_pid : INIT_PID);
    if (!offer.entry || !__atomic_compare_exchange_n(&listed->state, &offer.state, state, false,
                                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return 0;
    *child = *listed;
    if (parent_pid)
        return offer.entry;
    listed->inherited_size = listed->position = 0;
    __atomic_store_n(&listed->state, NO_SUCH_PID, __ATOMIC_RELEASE);
    return 0;
}

/* If the child is killed meanwhile, the parent finds no profile there. */
static void update_entry(struct child_entry *listed, struct child_entry child)
{
    uint32_t inherited_size = child.inherited_size;
    listed->inherited_size = child.inherited_size = 0;
    signal_fence();
    *listed = child;
    signal_fence();
    listed->inherited_size = inherited_size;
}

static void hand_back(struct child_entry *listed)
{
    __atomic_store_n(&listed->state, (uint32_t)listed->state, __ATOMIC_RELEASE);
}

/* Gives whether it needs the sampler. */
static bool take_over(const struct fork_snapshot *snapshot, bool is_lent)
{
    selprof_profile->pid = own_pid;
    selprof_profile->parent_pid = parent_pid;
    profile_state->port.identity = selprof_identity;
    profile_state->port.lender = snapshot->profile.port.identity;
    profile_state->port.lender_start = is_lent ? snapshot->profile.recorded.start : 0;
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

void selprof_give_up_child_profile(void)
{
    __atomic_fetch_add(&selprof_profile->lost_children, 1, __ATOMIC_RELAXED);
    selprof_note_unknown_user();
    selprof_warn("a profile", -ENOMEM);
    selprof_arena_full = true;
    selprof_fast_path_is_safe = false;
}

static void note_lost_child(char *parent, struct child_entry *child)
{
    __atomic_fetch_add(&((struct selprof_header *)parent)->lost_children, 1, __ATOMIC_RELAXED);
    child->inherited_size = child->position = 0;
}

/* For a profile that lacks some of the snapshot's records. Gives what take_over() does. */
static bool start_by_copying(const struct fork_snapshot *snapshot, selprof_offset entry,
                             struct parents_view view, struct child_entry *child,
                             struct storage_found *found)
{
    uint32_t size_in_memory = selprof_choose_inherited_size(snapshot, (struct coverage){0});
    selprof_grow_mapping(size_in_memory + PAGE);
    if (!view.address && has_failed(view.address = selprof_move_mapping_aside(view.size))) {
        selprof_give_up_child_profile();
        return false;
    }
    char *parent = at_address(view.address);
    selprof_guard(RELATIVES_PROFILE, view.address, view.size);

    long error = selprof_map_storage(*found);
    if (!error && !found->is_new)
        resume_profile();
    if (!error && ((found->is_new && !begin_profile(snapshot, parent, child->inherited_size)) ||
                   !selprof_inherit_records(snapshot, parent)))
        error = -ENOSPC;
    if (error) {
        if (found->file >= 0 && found->is_new && !child->position)
            KERNEL(unlinkat, AT_FDCWD, selprof_file.path, 0);
        note_lost_child(parent, child);
        selprof_fall_back_to_memory(error);
        begin_profile(snapshot, parent, size_in_memory);
        selprof_inherit_records(snapshot, parent);
    }
    if (!error && found->is_new && !child->position) {
        selprof_archive_ended_files(selprof_profile->program);
        selprof_profile->start_unix_ns = selprof_unix_ns();
    }
    bool needs_sampler = take_over(snapshot, entry);
    /* No other child may reuse a profile that readers would not find. */
    if (found->is_new && child->position && !selprof_link_embedded())
        note_lost_child(parent, child);
    if (entry) {
        child->fingerprint = snapshot->fingerprint;
        update_entry((struct child_entry *)(parent + entry), *child);
        hand_back((struct child_entry *)(parent + entry));
    }
    selprof_guard(RELATIVES_PROFILE, 0, 0);
    KERNEL(munmap, parent, view.size);
    return needs_sampler;
}

bool selprof_start_child_profile(const struct fork_snapshot *snapshot, struct entry_offer offer)
{
    static struct child_entry child;
    child = (struct child_entry){0};
    own_pid = KERNEL(getpid);
    parent_pid = KERNEL(getppid);
    selprof_inherit_identity(own_pid, parent_pid);
    selprof_offset entry = take_offer(offer, &child);
    struct parents_view view = view_parent(snapshot, offer.entry);
    if (has_failed(view.address)) {
        selprof_give_up_child_profile();
        return false;
    }
    if (has_large_selection(&snapshot->profile))
        selprof_mapping.has_huge_pages = true;
    struct storage_found found = selprof_find_storage(snapshot, &child);
    if (entry && found.is_new) /* so that the parent removes the file, should the child be killed */
        update_entry(at(entry), child);
    /* The slots name the parent's blocks, whose offsets the child may give to other records. */
    port_clear_slots();
    bool is_ready = !found.is_new && found.file >= 0 && child.fingerprint == snapshot->fingerprint;
    if (!is_ready)
        return start_by_copying(snapshot, entry, view, &child, &found);
    if (entry)
        hand_back(at(entry));
    long error = selprof_map_storage(found);
    if (error) {
        found.file = error;
        return start_by_copying(snapshot, entry, view, &child, &found);
    }
    if (view.address)
        KERNEL(munmap, view.address, view.size);
    resume_profile();
    return take_over(snapshot, entry);
}
