/* The profile's memory. Records are made under the port's lock and never freed. */
#ifndef SELPROF_RUNTIME_HOSTED_ARENA_H
#define SELPROF_RUNTIME_HOSTED_ARENA_H

#include "runtime/hosted/os.h"
#include "runtime/memory.h"

#define HUGE_PAGE (UINT64_C(2) << 20)

#pragma GCC visibility push(hidden)

/* NULL until the first record is needed. */
extern struct selprof_header *selprof_profile;

/* The header, and what the runtime must know again when a child reuses the profile. */
struct profile {
    struct selprof_header recorded;
    /* In a child's profile, the offsets below this are kept for copies of its parent's records. */
    uint32_t inherited_size;
    uint32_t modules_size;
    uint32_t thread_count; /* of records */
    selprof_offset thread_kinds;
    selprof_offset nests; /* an index, which also has the dictionaries of values */
    uint64_t busy_pages;  /* a bit for each huge page in which children have used many blocks */
    bool has_few_slots;   /* the callers of those blocks, and so their slots, lie close together */
    struct port_profile port;
    struct selprof_extent extents[SELPROF_MAX_EXTENTS];
};

#define profile_state ((struct profile *)selprof_profile)

/* Set for good once a record could not be made. */
extern bool selprof_arena_full;

/* The fast path needs the cycle counter as its clock, and that no node lies in the sink. */
extern bool selprof_fast_path_is_safe;

/* In bytes from a node to its slots. The port sets it as it opens the profile. */
extern uintptr_t selprof_slots_below;

/* A context's own part of the arena, so that threads share no cache line. */
struct chunk {
    selprof_offset next, end;
    uint32_t taken;
};

static inline void *at(selprof_offset offset)
{
    return (char *)selprof_profile + offset;
}

static inline selprof_offset offset_of(const void *record)
{
    return (selprof_offset)((const char *)record - (const char *)selprof_profile);
}

static inline selprof_address address_of(const void *record)
{
    return (uintptr_t)record;
}

static inline void *at_address(selprof_address address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static inline uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) & ~(unit - 1);
}

static inline uint64_t ticks_in(uint64_t ns)
{
    uint64_t rate = selprof_profile->ns_per_tick;
    return (ns / rate << SELPROF_FRACTION_BITS) + (ns % rate << SELPROF_FRACTION_BITS) / rate;
}

/* Link a finished record in, for readers that take no lock. */
static inline void publish(selprof_offset *link, const void *record)
{
    __atomic_store_n(link, offset_of(record), __ATOMIC_RELEASE);
}

/* With the lock held. Gives the offset of what follows the attachment. */
static inline selprof_offset add_attachment(selprof_offset *list,
                                            struct selprof_attachment *attachment,
                                            enum selprof_attachment_kind kind)
{
    *attachment = (struct selprof_attachment){*list, kind};
    publish(list, attachment);
    return offset_of(attachment + 1);
}

/* Any thread may set a flag, with or without the lock. */
static inline void set_profile_flag(enum selprof_profile_flag flag)
{
    if (!(selprof_profile->flags & flag))
        __atomic_fetch_or(&selprof_profile->flags, flag, __ATOMIC_RELAXED);
}

/* Make the header, which has the process's facts, that of this process's profile. It has no magic
 * yet. */
void selprof_begin_profile(struct selprof_header *header);

/* From now on readers take the profile to be whole. */
void selprof_publish_magic(struct selprof_header *header);

/* Both give zeroed memory, or NULL. A chunk's records lie in the order of their making. */
void *selprof_allocate(uint64_t size);
void *selprof_allocate_in(struct chunk *chunk, uint64_t size);

/* Give `blocks` a whole huge page, whose slots then fill one too. `rest` gets the space before it.
 */
void selprof_take_huge_page(struct chunk *blocks, struct chunk *rest);

#pragma GCC visibility pop

#endif
