#include "runtime/archive/table.h"

enum { FIRST_CAPACITY = 256, MAX_CAPACITY = 1 << 24 };

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

struct table_entry {
    uint64_t key;
    uint32_t tag; /* the owner plus the kind; 0 while the entry is free */
    uint32_t value;
};

static struct table_entry *find_entry(const struct table *table, uint32_t tag, uint64_t key)
{
    uint64_t hash = key * table->multiplier;
    hash = ((hash ^ hash >> 32) + tag) * GOLDEN_RATIO;
    for (uint32_t index = hash >> 32;; index++) {
        struct table_entry *entry = &table->entries[index & (table->capacity - 1)];
        if (!entry->tag || (entry->tag == tag && entry->key == key))
            return entry;
    }
}

static bool grow(struct table *table)
{
    struct table larger = {.capacity = table->capacity ? table->capacity * 4 : FIRST_CAPACITY,
                           .count = table->count,
                           .multiplier = port_clock() * GOLDEN_RATIO | 1};
    if (larger.capacity > MAX_CAPACITY ||
        !(larger.entries = port_private_memory(larger.capacity * sizeof *larger.entries)))
        return false;
    for (uint32_t index = 0; index < table->capacity; index++) {
        const struct table_entry *entry = &table->entries[index];
        if (entry->tag)
            *find_entry(&larger, entry->tag, entry->key) = *entry;
    }
    selprof_free_table(table);
    *table = larger;
    return true;
}

uint32_t *selprof_table_value(struct table *table, unsigned kind, selprof_offset owner,
                              uint64_t key)
{
    if (table->count >= table->capacity / 4 * 3 && !grow(table))
        return NULL;
    struct table_entry *entry = find_entry(table, owner + kind, key);
    if (!entry->tag) {
        *entry = (struct table_entry){key, owner + kind, 0};
        table->count++;
    }
    return &entry->value;
}

void selprof_free_table(struct table *table)
{
    if (table->entries)
        port_free_private_memory(table->entries, table->capacity * sizeof *table->entries);
    *table = (struct table){0};
}
