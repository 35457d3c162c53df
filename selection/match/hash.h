/* A hash of words that grows a character at a time, and ignores case as Fortran does. */
#ifndef SELPROF_SELECTION_MATCH_HASH_H
#define SELPROF_SELECTION_MATCH_HASH_H

#include "selection/base/text.h"

#include <stdint.h>

static inline uint64_t hash_add(uint64_t state, char character)
{
    return state * 131 + ((unsigned char)character | 0x20);
}

static inline uint64_t hash_state(struct slice word)
{
    uint64_t state = 0;
    for (size_t i = 0; i < word.length; i++)
        state = hash_add(state, word.start[i]);
    return state;
}

/* Spreads the state over all bits. Equal states of different kinds give different hashes. */
static inline uint32_t hash_finish(uint64_t state, unsigned kind)
{
    state = (state * 8 + kind) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)(((state ^ state >> 29) * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
}

/* The mask of a table with a power of two of places, at least `count`. */
static inline uint32_t hash_mask_for(size_t count)
{
    uint32_t size = 64;
    while (size < count)
        size *= 2;
    return size - 1;
}

#endif
