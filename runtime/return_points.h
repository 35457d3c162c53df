/* The addresses to which tail calls have returned while keeping their frames. A function that
 * returns to one of these was entered by a tail call, from a frame whose exit is still to come. */
#ifndef SELPROF_RUNTIME_RETURN_POINTS_H
#define SELPROF_RUNTIME_RETURN_POINTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RETURN_POINT_PROBES = 8 };

/* The address's entry in an open hash table, or else a free one, or else one to overwrite. An
 * address that is lost in that way, or to another thread, costs one more frame and is put back. */
static inline volatile uintptr_t *return_point_entry(volatile uintptr_t *table, size_t size,
                                                     uintptr_t address)
{
    size_t first = address >> 1;
    for (size_t index = first; index < first + RETURN_POINT_PROBES; index++) {
        uintptr_t found = table[index % size];
        if (found == address || !found)
            return &table[index % size];
    }
    return &table[first % size];
}

/* Gives whether the tail call is to jump. If not, its frame will be kept, and that is noted. The
 * lowest bit of an address is ignored, as on ARM it tells the instruction set. */
static inline bool decide_tail_call(volatile uintptr_t *table, size_t size, bool is_reentry,
                                    const void *own_return, const void *kept_return)
{
    uintptr_t own = (uintptr_t)own_return | 1, kept = (uintptr_t)kept_return | 1;
    if (is_reentry && *return_point_entry(table, size, own) == own)
        return true;
    volatile uintptr_t *entry = return_point_entry(table, size, kept);
    if (*entry != kept) /* other threads may be reading this cache line */
        *entry = kept;
    return false;
}

#endif
