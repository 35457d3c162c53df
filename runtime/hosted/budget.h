/* What the profile still has space for. As it fills, detail is given up in the order of these
 * tests. The size limit does not apply to counts, which go on until the storage itself ends. */
#ifndef SELPROF_RUNTIME_HOSTED_BUDGET_H
#define SELPROF_RUNTIME_HOSTED_BUDGET_H

#include "runtime/hosted/arena.h"

#pragma GCC visibility push(hidden)

#define BASE_SIZE_LIMIT (UINT32_C(64) << 20)

/* The port sets both. The limit is the user's, or 0. The capacity is the end of the storage. */
extern uint32_t selprof_chosen_limit, selprof_capacity;

/* With the lock held: set the header's `size_limit`, after a change to what it follows. */
void selprof_update_budget(void);

static inline uint32_t used_size(void)
{
    return selprof_profile->size - profile_state->inherited_size;
}

static inline bool is_below_eighths_of_limit(unsigned eighths)
{
    return !selprof_arena_full && used_size() < selprof_profile->size_limit / 8 * eighths;
}

static inline bool has_space_for_histograms(void)
{
    return is_below_eighths_of_limit(3);
}

/* Fibers that may never run again must leave space for the paths of those that do. */
static inline bool has_space_for_contexts(void)
{
    return is_below_eighths_of_limit(5);
}

static inline bool has_space_for_paths(void)
{
    return is_below_eighths_of_limit(6);
}

static inline bool has_space_for_times(void)
{
    return is_below_eighths_of_limit(8);
}

/* Beyond this, a thread needs only one block for each nest. */
static inline bool has_space_for_callers(void)
{
    uint32_t available = selprof_capacity - profile_state->inherited_size;
    return used_size() < available / 2 || used_size() < selprof_profile->size_limit + available / 8;
}

#pragma GCC visibility pop

#endif
