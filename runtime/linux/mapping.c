#include "runtime/linux/mapping.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "runtime/hosted/budget.h"

struct mapping selprof_mapping;
LARGE struct layout selprof_layout;

#ifdef SYS_mmap2
#define MMAP_OFFSET(position) ((position) / PAGE)
#else
#define MMAP_OFFSET(position) (position)
#endif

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
        selprof_use_small_slots();
    return error;
}

/* The mapping may be in several parts, and only the last can be named. */
static long grow_in_place(uintptr_t address, uint64_t size, uint64_t new_size)
{
    KERNEL(munlock, address, size); /* or the growth would count as locked memory */
    uint64_t before = size - LARGEST_PAGE;
    long result = KERNEL(mremap, address + before, LARGEST_PAGE, new_size - before, 0);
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

long selprof_map_part(uintptr_t address, uint64_t size, long file, uint64_t position)
{
    long mapped = KERNEL(mmap, address, size, PROT_READ | PROT_WRITE,
                         MAP_SHARED | (address ? MAP_FIXED : 0), file, MMAP_OFFSET(position));
    /* Reading ahead would fill the page cache with the zeros of the file's unused end. */
    if (!has_failed(mapped))
        KERNEL(madvise, mapped, size, MADV_RANDOM);
    return mapped;
}

bool selprof_could_add_extent_under(const struct filter *filter, long file)
{
    return WOULD_ALLOW(filter, mmap, selprof_mapping.memory, selprof_mapping.size,
                       PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, SELPROF_EXTENT_UNIT);
}

/* A probe that a fork has interrupted may still store into a hole. */
static long map_pieces(uintptr_t address, uint64_t size, long file, const struct layout *layout)
{
    long result = 0;
    for (struct piece piece = {0}; !has_failed(result) && piece.start < size;
         piece.start += piece.size) {
        piece = selprof_piece_at(layout, piece.start, size);
        result =
            file < 0 || piece.is_hole
                ? map_private(address + piece.start, piece.size, PROT_READ | PROT_WRITE, MAP_FIXED)
                : selprof_map_part(address + piece.start, piece.size, file, piece.position);
    }
    return has_failed(result) ? result : 0;
}

long selprof_map(long file, const struct layout *layout)
{
    if (layout)
        selprof_layout = *layout;
    else if (selprof_layout.count) /* a store would cost most children a page */
        selprof_layout.count = 0;
    return map_pieces((uintptr_t)selprof_mapping.memory, selprof_mapping.size, file,
                      &selprof_layout);
}

long selprof_map_elsewhere(uint64_t size, long file, const struct layout *layout)
{
    long address = map_private(0, size, PROT_NONE, 0);
    long error = has_failed(address) ? 0 : map_pieces(address, size, file, layout);
    if (error)
        KERNEL(munmap, address, size);
    return error ? error : address;
}

long selprof_add_extent(long file, struct selprof_extent extent)
{
    struct selprof_extent *last = &selprof_layout.extents[selprof_layout.count - 1];
    if (last->position + last->size == extent.position) {
        last->size += extent.size;
        return 0;
    }
    uint64_t start = selprof_length_of(&selprof_layout);
    long mapped =
        file ? selprof_map_part((uintptr_t)selprof_mapping.memory + start,
                                selprof_mapping.size - start, file, in_bytes(extent.position))
             : -EBADF;
    if (has_failed(mapped))
        return mapped;
    selprof_layout.extents[selprof_layout.count++] = extent;
    return 0;
}

/* In an ancestor's file, a huge page would reach into other profiles. */
void selprof_use_huge_pages(void)
{
    if (selprof_mapping.has_huge_pages && !selprof_length_in_file(&selprof_layout, 0))
        KERNEL(madvise, selprof_mapping.memory, selprof_mapping.size, MADV_HUGEPAGE);
}

void selprof_use_huge_slots(uint64_t start, uint64_t end)
{
    uint64_t size = size_of_slots(selprof_mapping.size);
    if (start < size)
        KERNEL(madvise, slots() + start, (end < size ? end : size) - start, MADV_HUGEPAGE);
}

void selprof_use_small_slots(void)
{
    KERNEL(madvise, slots(), size_of_slots(selprof_mapping.size), MADV_NOHUGEPAGE);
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

long selprof_move_pages(uintptr_t from, uintptr_t to, uint64_t size)
{
    long moved = KERNEL(mremap, from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to);
    return has_failed(moved) ? moved : 0;
}

long selprof_move_mapping_aside(uint64_t size)
{
    long target = map_private(0, size, PROT_NONE, 0);
    long error = has_failed(target) ? target : 0;
    for (struct piece piece = {0}; !error && piece.start < size; piece.start += piece.size) {
        piece = selprof_piece_at(&selprof_layout, piece.start, size);
        error = selprof_move_pages((uintptr_t)selprof_mapping.memory + piece.start,
                                   target + piece.start, piece.size);
    }
    return error ? error : target;
}

bool selprof_may_move_mapping(void)
{
    return IS_ALLOWED(mremap, selprof_mapping.memory, LARGEST_PAGE, LARGEST_PAGE,
                      MREMAP_MAYMOVE | MREMAP_FIXED, selprof_mapping.memory);
}
