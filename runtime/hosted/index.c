#include "runtime/hosted/index.h"

enum { FIRST_CAPACITY = 16 };

static void insert(struct index_table *table, struct index_entry entry)
{
    uint32_t i = entry.hash >> INDEX_KIND_BITS;
    while (table->entries[i & table->mask].record)
        i++;
    table->count++;
    table->entries[i & table->mask].hash = entry.hash;
    __atomic_store_n(&table->entries[i & table->mask].record, entry.record, __ATOMIC_RELEASE);
}

static struct index_table *table_with_space(selprof_offset *index, struct chunk *chunk)
{
    struct index_table *old = *index ? at(*index) : NULL;
    if (old && old->count <= old->mask / 4 * 3)
        return old;
    uint32_t capacity = old ? (old->mask + 1) * 2 : FIRST_CAPACITY;
    struct index_table *table =
        selprof_allocate_in(chunk, sizeof *table + capacity * sizeof *table->entries);
    if (!table)
        return NULL;
    table->mask = capacity - 1;
    for (uint32_t i = 0; old && i <= old->mask; i++) {
        if (old->entries[i].record)
            insert(table, old->entries[i]);
    }
    publish(index, table);
    return table;
}

void selprof_index_add(selprof_offset *index, struct chunk *chunk, uint32_t hash,
                       const void *record)
{
    struct index_table *table = table_with_space(index, chunk);
    if (table)
        insert(table, (struct index_entry){hash, offset_of(record)});
}
