#include "runtime/linux/shared_file.h"

#include <errno.h>
#include <sys/mman.h>

#include "runtime/hosted/budget.h"
#include "runtime/linux/descriptor.h"
#include "runtime/linux/full_disk.h"

/* The file's first page, which says how much of the file is taken; or NULL. Children inherit it. */
static struct profile *first_profile;

static long lengthen(uint64_t units)
{
    uint32_t *shared = &first_profile->port.file_units;
    uint32_t known = __atomic_load_n(shared, __ATOMIC_ACQUIRE);
    if (units <= known)
        return 0;
    long error = units > UINT32_MAX || in_bytes(units) > LONG_MAX
                     ? -EFBIG
                     : selprof_lengthen_kept_file(in_bytes(known), in_bytes(units));
    while (!error && known < units &&
           !__atomic_compare_exchange_n(shared, &known, units, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return error;
}

/* Fills in the extent's position. No lock guards the file, as its holder could be killed. */
static long take(struct selprof_extent *extent)
{
    uint32_t *shared = &first_profile->port.taken_units;
    uint32_t taken = __atomic_load_n(shared, __ATOMIC_RELAXED);
    do {
        long error = lengthen((uint64_t)taken + extent->size);
        if (error)
            return error;
    } while (!__atomic_compare_exchange_n(shared, &taken, taken + extent->size, false,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    if (selprof_has_lost_store(SHARED_HEADER))
        return -ENOSPC;
    extent->position = taken;
    return 0;
}

void selprof_share_file(void)
{
    long file = selprof_file.storage == STORAGE_OWN ? selprof_kept_descriptor() : 0;
    long header = file ? selprof_map_part(0, PAGE, file, 0) : -EBADF;
    if (has_failed(header))
        return;
    first_profile = at_address(header);
    selprof_guard(SHARED_HEADER, header, PAGE);
    /* A server may have one such child for each connection that it has ever had. */
    if (selprof_profile->flags & SELPROF_PROFILE_FORKED && !selprof_file.is_reserved)
        selprof_trim_file();
    profile_state->port.file_units =
        (selprof_file.length - selprof_file.hole_size) / SELPROF_EXTENT_UNIT;
    uint64_t usual = round_up(selprof_profile->size + selprof_headroom(), SELPROF_EXTENT_UNIT);
    selprof_set_usable_length(usual < selprof_file.length ? usual : selprof_file.length);
    selprof_file.storage = STORAGE_SHARED;
    selprof_take_short_lock();
    uint32_t end = selprof_end_layout(&selprof_layout, selprof_file.length);
    selprof_drop_short_lock();
    profile_state->port.taken_units = end;
    selprof_publish_layout(&selprof_layout);
}

void selprof_leave_shared_file(void)
{
    selprof_close_kept_descriptor();
    if (!first_profile)
        return;
    selprof_guard(SHARED_HEADER, 0, 0);
    KERNEL(munmap, first_profile, PAGE);
    first_profile = NULL;
}

long selprof_extend_to(uint64_t length)
{
    uint32_t present = in_units(selprof_length_of(&selprof_layout));
    struct selprof_extent extent = {0, in_units(length) > present ? in_units(length) - present : 0};
    long error = selprof_layout.count < SELPROF_MAX_EXTENTS ? take(&extent) : -EOVERFLOW;
    if (error || !extent.size)
        return error;
    selprof_take_short_lock();
    error =
        selprof_file.is_private ? -ENOSPC : selprof_add_extent(selprof_kept_descriptor(), extent);
    selprof_drop_short_lock();
    selprof_publish_layout(&selprof_layout);
    return error;
}

uint64_t selprof_taken_size(void)
{
    return in_bytes(first_profile->port.taken_units);
}

void selprof_reserve_extents(uint64_t size)
{
    lengthen((uint64_t)first_profile->port.taken_units + in_units(size));
}

long selprof_embed(struct layout *layout, uint64_t length)
{
    struct selprof_extent whole = {0, selprof_end_layout(layout, length)};
    long error = first_profile && !selprof_file.is_private ? take(&whole) : -ENOSPC;
    for (uint32_t i = 0; i < layout->count; i++) {
        if (layout->extents[i].position != SELPROF_HOLE)
            layout->extents[i].position += whole.position;
    }
    return error;
}

long selprof_read_embedded_layout(struct layout *layout, uint32_t position)
{
    long file = selprof_kept_descriptor();
    long page = file ? selprof_map_part(0, PAGE, file, in_bytes(position)) : -EBADF;
    if (has_failed(page))
        return page;
    const struct profile *profile = at_address(page);
    layout->count = profile->recorded.extent_count;
    selprof_copy(layout->extents, profile->extents, sizeof layout->extents);
    KERNEL(munmap, page, PAGE);
    return layout->count && layout->count <= SELPROF_MAX_EXTENTS ? 0 : -EIO;
}

bool selprof_link_embedded(void)
{
    uint32_t *head = &first_profile->recorded.next_in_file;
    uint32_t next = __atomic_load_n(head, __ATOMIC_RELAXED);
    do {
        selprof_profile->next_in_file = next;
        signal_fence();
        if (selprof_file.is_private) /* the list would end at this profile */
            return false;
    } while (!__atomic_compare_exchange_n(head, &next, selprof_layout.extents[0].position, false,
                                          __ATOMIC_RELEASE, __ATOMIC_RELAXED));
    return !selprof_has_lost_store(SHARED_HEADER);
}
