#include "runtime/hosted/stack_map.h"

/* Three levels tell apart 2^50 bytes of addresses. */
enum { LEVEL_BITS = 13, ENTRIES = 1 << LEVEL_BITS };

static void **top_level;

static void *follow(void *link, size_t entry_size, bool may_make)
{
    void *level = __atomic_load_n((void **)link, __ATOMIC_ACQUIRE);
    if (!level && may_make && (level = port_private_memory(ENTRIES * entry_size)))
        __atomic_store_n((void **)link, level, __ATOMIC_RELEASE);
    return level;
}

static selprof_offset *leaf_of(uint64_t cell, bool may_make)
{
    void **level = follow(&top_level, sizeof(void *), may_make);
    if (level)
        level = follow(&level[(cell >> 2 * LEVEL_BITS) % ENTRIES], sizeof(void *), may_make);
    return level ? follow(&level[(cell >> LEVEL_BITS) % ENTRIES], sizeof(selprof_offset), may_make)
                 : NULL;
}

struct context *selprof_next_stack(uintptr_t *from, uintptr_t last)
{
    for (uintptr_t cell = *from / NEAR; cell <= last / NEAR; cell = (cell | (ENTRIES - 1)) + 1) {
        const selprof_offset *leaf = leaf_of(cell, false);
        uintptr_t end = (cell | (ENTRIES - 1)) < last / NEAR ? cell | (ENTRIES - 1) : last / NEAR;
        for (uintptr_t next = cell; leaf && next <= end; next++) {
            selprof_offset found = __atomic_load_n(&leaf[next % ENTRIES], __ATOMIC_ACQUIRE);
            if (found) {
                *from = (next + 1) * NEAR;
                return at(found);
            }
        }
    }
    return NULL;
}

selprof_offset *selprof_stack_entry(uintptr_t anchor)
{
    selprof_offset *leaf = leaf_of(anchor / NEAR, true);
    return leaf ? &leaf[anchor / NEAR % ENTRIES] : NULL;
}

/* The old levels are the parent's pages, and cost the child nothing. */
void selprof_empty_stack_map(void)
{
    top_level = NULL;
}
