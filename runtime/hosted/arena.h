/* The profile's memory. Records are made under the port's lock and never freed. */
#ifndef SELPROF_RUNTIME_HOSTED_ARENA_H
#define SELPROF_RUNTIME_HOSTED_ARENA_H

#include "runtime/hosted/os.h"
#include "runtime/memory.h"

#pragma GCC visibility push(hidden)

/* NULL until the first record is needed. */
extern struct selprof_header *selprof_profile;

/* Set for good once a record could not be made. */
extern bool selprof_arena_full;

/* The fast path needs the cycle counter as its clock, and that no node lies in the sink. */
extern bool selprof_fast_path_is_safe;

/* In bytes from a node to its slots. The port sets it as it opens the profile. */
extern uintptr_t selprof_slots_below;

/* The number of threads' records. */
extern uint32_t selprof_thread_count;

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

/* Link a finished record in, for readers that take no lock. */
static inline void publish(selprof_offset *link, const void *record)
{
    __atomic_store_n(link, offset_of(record), __ATOMIC_RELEASE);
}

/* The end of the arena is kept for counts and callers. New call paths stop first, and then the
 * records for times. */
uint32_t selprof_reserve_size(void);

static inline bool has_space_for_paths(void)
{
    return selprof_profile->size + selprof_reserve_size() < selprof_profile->size_limit;
}

/* Fibers that may never run again must leave space for the paths of those that do. */
static inline bool has_space_for_contexts(void)
{
    return selprof_profile->size < (selprof_profile->size_limit - selprof_reserve_size()) / 4 * 3;
}

static inline bool has_space_for_times(void)
{
    return !selprof_arena_full &&
           selprof_profile->size + selprof_reserve_size() / 2 < selprof_profile->size_limit;
}

/* Both give zeroed memory, or NULL. A chunk's records lie in the order of their making. */
void *selprof_allocate(uint64_t size);
void *selprof_allocate_in(struct chunk *chunk, uint64_t size);

#pragma GCC visibility pop

#endif
