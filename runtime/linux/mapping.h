/* The profile's addresses, and the slots below them. Both grow in place, so the runtime takes only
 * as much address space as it uses. All of this is called with the lock held. */
#ifndef SELPROF_RUNTIME_LINUX_MAPPING_H
#define SELPROF_RUNTIME_LINUX_MAPPING_H

#include "runtime/linux/system.h"

#define PAGE UINT64_C(4096)
#define LARGEST_PAGE (UINT64_C(64) << 10)

/* The storage is at least this much larger than the profile. */
#define MIN_HEADROOM (UINT64_C(1) << 20)

#pragma GCC visibility push(hidden)

extern struct mapping {
    char *memory;
    uint64_t size;
    uint64_t max_size;
    bool has_huge_pages;
} selprof_mapping;

/* Each of these gives 0 or a negative errno. */

/* Find addresses, and map private memory there. */
long selprof_place_mapping(void);
long selprof_grow_mapping(uint64_t size);

/* Put the file there in place of what is mapped; or, without a file, new private memory. */
long selprof_map(long file);

/* Use huge pages from the next selprof_map() on, where the system has them. */
void selprof_ask_for_huge_pages(void);
/* The same for the slots, which are empty, of the records from this offset on. */
void selprof_use_huge_slots(uint64_t start);

static inline uint64_t in_whole_pages(uint64_t size)
{
    return round_up(size, selprof_mapping.has_huge_pages ? HUGE_PAGE : PAGE);
}

/* A child must empty them anyway, so this saves a fork their copying. */
void selprof_keep_slots_from_children(void);

/* In a child: move the first `size` bytes of the parent's profile elsewhere.
 * Gives their new address. Until the next mapping takes their place, no other may be made. */
long selprof_move_mapping_aside(uint64_t size);

/* Put a mapping of the profile's size, which lies elsewhere, in place of what is mapped. */
long selprof_move_mapping_here(long address);

#pragma GCC visibility pop

#endif
