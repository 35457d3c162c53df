/* An index: a hash table of records. It keeps only hashes, so a look-up checks the record. */
#ifndef SELPROF_RUNTIME_HOSTED_INDEX_H
#define SELPROF_RUNTIME_HOSTED_INDEX_H

#include "runtime/hosted/arena.h"

struct index_entry {
    uint32_t hash;
    selprof_offset record;
};

/* All zeros is an empty table: that is what a fork from a signal handler leaves of it. */
struct index_table {
    uint32_t mask, count;
    struct index_entry entries[];
};

/* Records of different kinds may share an index: the low bits of a hash tell the kind. */
enum index_kind { INDEX_NEST, INDEX_BLOCK, INDEX_HISTOGRAM, INDEX_DICTIONARY, INDEX_KIND_BITS = 2 };

static inline uint32_t index_hash(enum index_kind kind, uint64_t key)
{
    return (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32) << INDEX_KIND_BITS | kind;
}

/* Needs no lock: a signal handler that grows the table leaves the old one whole. */
static inline __attribute__((always_inline)) void *
index_find(selprof_offset index, uint32_t hash,
           bool (*matches)(const void *record, const void *key), const void *key)
{
    if (!index)
        return NULL;
    const struct index_table *table = at(index);
    for (uint32_t i = hash >> INDEX_KIND_BITS;; i++) {
        const struct index_entry *entry = &table->entries[i & table->mask];
        selprof_offset record = __atomic_load_n(&entry->record, __ATOMIC_ACQUIRE);
        if (!record)
            return NULL;
        if (entry->hash == hash && matches(at(record), key))
            return at(record);
    }
}

/* With the lock held: add a finished record. A larger table is taken from the chunk. */
__attribute__((visibility("hidden"))) void
selprof_index_add(selprof_offset *index, struct chunk *chunk, uint32_t hash, const void *record);

#endif
