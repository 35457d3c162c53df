/* A hash table in private memory, from a kind, an owner and a key to a 32-bit value. */
#ifndef SELPROF_RUNTIME_ARCHIVE_TABLE_H
#define SELPROF_RUNTIME_ARCHIVE_TABLE_H

#include "runtime/hosted/arena.h"

/* All zeros is an empty one. */
struct table {
    struct table_entry *entries;
    uint32_t capacity, count;
    uint64_t multiplier; /* varies, so that no file can be made to fill one chain */
};

#pragma GCC visibility push(hidden)

/* The value, which is 0 at first and stays in place until the next call; NULL without memory. The
 * kind is from 1 to 7, and the owner is a multiple of 8. */
uint32_t *selprof_table_value(struct table *table, unsigned kind, selprof_offset owner,
                              uint64_t key);

/* Leaves it empty. */
void selprof_free_table(struct table *table);

#pragma GCC visibility pop

#endif
