#include "runtime/linux/mapping.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "runtime/hosted/budget.h"

struct mapping selprof_mapping;

static long map_private(uintptr_t address, uint64_t size, int protection, int flags)
{
    return KERNEL(mmap, address, size, protection,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

void *port_private_memory(size_t size)
{
    long memory = map_private(0, size, PROT_READ | PROT_WRITE, 0);
    return has_failed(memory) ? NULL : at_address(memory);
}

void port_free_private_memory(void *memory, size_t size)
{
    KERNEL(munmap, memory, size);
}

/* A node's slots reach SELPROF_SLOT_WINDOW past it. */
static uint64_t size_of_slots(uint64_t profile_size)
{
    return profile_size + LARGEST_PAGE;
}

static uintptr_t slots(void)
{
    return (uintptr_t)selprof_mapping.memory - selprof_slots_below;
}

static bool map_exactly_at(uintptr_t address, uint64_t size)
{
    long mapped = map_private(address, size, PROT_READ | PROT_WRITE, 0);
    if (!has_failed(mapped) && (uintptr_t)mapped != address)
        KERNEL(munmap, mapped, size);
    return (uintptr_t)mapped == address;
}

static bool try_address(uintptr_t address)
{
    if (!map_exactly_at(address, selprof_mapping.size))
        return false;
    selprof_mapping.memory = at_address(address);
    if (map_exactly_at(slots(), size_of_slots(selprof_mapping.size)))
        return true;
    KERNEL(munmap, address, selprof_mapping.size);
    return false;
}

/* For a mapping that cannot grow. */
static uint64_t whole_size(void)
{
    uint64_t limit = selprof_chosen_limit ? selprof_chosen_limit : BASE_SIZE_LIMIT;
    return round_up(limit / 2 * 3, LARGEST_PAGE);
}

/* Far from where the kernel puts the program's mappings, nothing will stand in the way of growth.
 * A reservation would count against `ulimit -v`, and `mlockall` would lock it. */
static long place_far_away(void)
{
    enum { FARTHEST_BIT = 40, NEAREST_BIT = 32 };
    selprof_slots_below = (uintptr_t)SELPROF_SLOTS_BELOW;
    selprof_mapping.size = MIN_HEADROOM;
    selprof_mapping.max_size = SELPROF_SLOTS_BELOW - 2 * LARGEST_PAGE;
    if (runs_on_valgrind()) /* which grows no mapping that lies so far away */
        selprof_mapping.size = selprof_mapping.max_size = whole_size();
    /* This lies on the first stack, next to where the kernel begins to map. */
    long usual = LIBC(getauxval, AT_RANDOM, 0);
    uint64_t origin = (uintptr_t)usual & ~(HUGE_PAGE - 1);
    for (int bit = FARTHEST_BIT; bit >= NEAREST_BIT; bit--) {
        uint64_t distance = UINT64_C(1) << bit;
        if ((origin > 2 * distance && try_address(origin - distance)) ||
            try_address(origin + distance))
            return 0;
    }
    return -ENOMEM;
}

/* With 32 bits no address is far away, so all is mapped at once. The runtime alone looks up the
 * slots there, and they can lie right below the profile. */
static long place_whole(void)
{
    uint64_t size = whole_size();
    long start = map_private(0, size_of_slots(size) + size, PROT_READ | PROT_WRITE, 0);
    if (has_failed(start))
        return start;
    selprof_slots_below = size_of_slots(size);
    selprof_mapping =
        (struct mapping){at_address((uintptr_t)start + selprof_slots_below), size, size, false};
    return 0;
}

long selprof_place_mapping(void)
{
    long error = sizeof(void *) == sizeof(uint64_t) ? place_far_away() : place_whole();
    /* A huge page would be cleared for the sake of a few slots. */
    if (!error)
        KERNEL(madvise, slots(), size_of_slots(selprof_mapping.size), MADV_NOHUGEPAGE);
    return error;
}

static long grow_in_place(uintptr_t address, uint64_t size, uint64_t new_size)
{
    KERNEL(munlock, address, size); /* or the growth would count as locked memory */
    long result = KERNEL(mremap, address, size, new_size, 0);
    return has_failed(result) ? result : 0;
}

long selprof_grow_mapping(uint64_t size)
{
    uint64_t old_size = selprof_mapping.size;
    size = round_up(size, LARGEST_PAGE);
    if (size <= old_size)
        return 0;
    if (size > selprof_mapping.max_size)
        return -EOVERFLOW;
    long error = grow_in_place(slots(), size_of_slots(old_size), size_of_slots(size));
    if (error)
        return error;
    selprof_take_short_lock();
    if ((error = grow_in_place((uintptr_t)selprof_mapping.memory, old_size, size)))
        KERNEL(munmap, slots() + size_of_slots(old_size), size - old_size);
    else
        selprof_mapping.size = size;
    selprof_drop_short_lock();
    return error;
}

long selprof_map(long file)
{
    int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    long result = KERNEL(mmap, selprof_mapping.memory, selprof_mapping.size, PROT_READ | PROT_WRITE,
                         flags | MAP_FIXED, file < 0 ? -1 : file, 0);
    if (has_failed(result))
        return result;
    /* Reading ahead would fill the page cache with the zeros of the file's unused end. */
    if (file >= 0)
        KERNEL(madvise, selprof_mapping.memory, selprof_mapping.size, MADV_RANDOM);
    if (selprof_mapping.has_huge_pages)
        KERNEL(madvise, selprof_mapping.memory, selprof_mapping.size, MADV_HUGEPAGE);
    return 0;
}

void selprof_ask_for_huge_pages(void)
{
    selprof_mapping.has_huge_pages = true;
}

/* Where a small page has been used, the kernel puts no huge one. */
void selprof_use_huge_slots(uint64_t start)
{
    KERNEL(madvise, slots(), size_of_slots(selprof_mapping.size), MADV_NOHUGEPAGE);
    for (uint64_t offset = 0; offset < start; offset += HUGE_PAGE)
        *(volatile selprof_offset *)at_address(slots() + offset);
    KERNEL(madvise, slots(), size_of_slots(selprof_mapping.size), MADV_HUGEPAGE);
}

void selprof_keep_slots_from_children(void)
{
    enum { WIPE_ON_FORK = 18 }; /* older headers lack it */
    KERNEL(madvise, slots(), size_of_slots(selprof_mapping.size), WIPE_ON_FORK);
}

void port_clear_slots(void)
{
    selprof_offset *first = at_address(slots());
    if (!KERNEL(madvise, first, size_of_slots(selprof_mapping.size), MADV_DONTNEED))
        return;
    /* The program has locked its memory, or forbidden that call. */
    for (size_t i = 0; i < (selprof_profile->size + SELPROF_SLOT_WINDOW) / sizeof *first; i++) {
        if (first[i])
            first[i] = 0;
    }
}

long selprof_move_mapping_aside(uint64_t size)
{
    long target = map_private(0, size, PROT_NONE, 0);
    return has_failed(target) ? target
                              : KERNEL(mremap, selprof_mapping.memory, size, size,
                                       MREMAP_MAYMOVE | MREMAP_FIXED, target);
}

long selprof_move_mapping_here(long address)
{
    long moved = KERNEL(mremap, address, selprof_mapping.size, selprof_mapping.size,
                        MREMAP_MAYMOVE | MREMAP_FIXED, selprof_mapping.memory);
    return has_failed(moved) ? moved : 0;
}
