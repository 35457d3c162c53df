#include "runtime/hosted/budget.h"

/* The default limit follows the program: each thread has records of its own, and a module's size
 * tells how many functions it has. */
enum { PER_THREAD = 512 << 10, PER_MODULE_BYTE = 8, MAX_DEFAULT_LIMIT = 512 << 20 };

uint32_t selprof_chosen_limit, selprof_capacity;

static uint64_t default_limit(void)
{
    uint64_t limit = BASE_SIZE_LIMIT + (uint64_t)profile_state->modules_size * PER_MODULE_BYTE;
    if (profile_state->thread_count)
        limit += (uint64_t)(profile_state->thread_count - 1) * PER_THREAD;
    return limit < MAX_DEFAULT_LIMIT ? limit : MAX_DEFAULT_LIMIT;
}

void selprof_update_budget(void)
{
    uint64_t wanted = selprof_chosen_limit ? selprof_chosen_limit : default_limit();
    uint32_t possible = (selprof_capacity - profile_state->inherited_size) / 3 * 2;
    uint32_t limit = wanted < possible ? wanted : possible;
    if (selprof_profile->size_limit != limit)
        selprof_profile->size_limit = limit;
}
