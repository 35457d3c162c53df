/* The profile's addresses, and the slots below them. Both grow in place, so the runtime takes only
 * as much address space as it uses. All of this is called with the lock held. */
#ifndef SELPROF_RUNTIME_LINUX_MAPPING_H
#define SELPROF_RUNTIME_LINUX_MAPPING_H

#include "runtime/linux/layout.h"

#define PAGE UINT64_C(4096)
#define LARGEST_PAGE (UINT64_C(64) << 10)

/* The storage is at least this much larger than the profile. In a shared file, what a profile has
 * not used stays unused. */
#define MIN_HEADROOM (UINT64_C(1) << 20)
#define MIN_SHARED_HEADROOM (UINT64_C(32) << 10)

#pragma GCC visibility push(hidden)

extern struct mapping {
    char *memory;
    uint64_t size;
    uint64_t max_size;
    bool has_huge_pages;
} selprof_mapping;

/* Of what is mapped there. */
extern struct layout selprof_layout;

/* A shared mapping, at this address unless that is 0. Gives its address or a negative errno. */
long selprof_map_part(uintptr_t address, uint64_t size, long file, uint64_t position);

/* Each of these gives 0 or a negative errno. */

/* Find addresses, and map private memory there. */
long selprof_place_mapping(void);
long selprof_grow_mapping(uint64_t size);

/* Put the file there in place of what is mapped; or, without a file, new private memory. The layout
 * may be NULL if it has no extents. */
long selprof_map(long file, const struct layout *layout);
/* The same anywhere. Gives its address or a negative errno. */
long selprof_map_elsewhere(uint64_t size, long file, const struct layout *layout);

/* Map a further extent, within the present size. One that adjoins the last needs no descriptor. */
long selprof_add_extent(long file, struct selprof_extent extent);
bool selprof_could_add_extent_under(const struct filter *filter, long file);

/* With `has_huge_pages`: use them where the system has them, and no small page lies yet. */
void selprof_use_huge_pages(void);
/* For the slots of the records in this range; and for all slots. */
void selprof_use_huge_slots(uint64_t start, uint64_t end);
void selprof_use_small_slots(void);

static inline uint64_t in_whole_pages(uint64_t size)
{
    return round_up(size, selprof_mapping.has_huge_pages ? HUGE_PAGE : PAGE);
}

/* A child must empty them anyway, so this saves a fork their copying. */
void selprof_keep_slots_from_children(void);

/* In a child: move the first `size` bytes of the parent's profile elsewhere.
 * Gives their new address. Until the next mapping takes their place, no other may be made. */
long selprof_move_mapping_aside(uint64_t size);
bool selprof_may_move_mapping(void);

/* Gives 0 or a negative errno. */
long selprof_move_pages(uintptr_t from, uintptr_t to, uint64_t size);

#pragma GCC visibility pop

#endif
