#include "runtime/hosted/index.h"

#include "runtime/hosted/contexts.h"

enum { FIRST_CAPACITY = 16 };

struct entry {
    uint64_t hash;
    selprof_offset scope, record;
};

/* All zeros is an empty table: that is what a fork from a signal handler leaves of it. */
struct table {
    uint32_t mask, count;
    struct entry entries[];
};

/* The key's entry, or the empty one where it belongs. */
static struct entry *locate(struct table *table, struct index_key key)
{
    for (uint32_t i = ((key.hash + key.scope) * UINT64_C(0x9e3779b97f4a7c15)) >> 32;; i++) {
        struct entry *entry = &table->entries[i & table->mask];
        if (!entry->record || (entry->hash == key.hash && entry->scope == key.scope))
            return entry;
    }
}

void *selprof_index_find(const struct context *context, struct index_key key)
{
    selprof_offset table = __atomic_load_n(&context->index, __ATOMIC_RELAXED);
    if (!table)
        return NULL;
    const struct entry *entry = locate(at(table), key);
    selprof_offset record = entry->record;
    /* A handler may have filled the empty entry since. */
    signal_fence();
    return record && entry->hash == key.hash && entry->scope == key.scope ? at(record) : NULL;
}

static struct table *table_with_space(struct context *context)
{
    struct table *old = context->index ? at(context->index) : NULL;
    if (old && old->count <= old->mask / 4 * 3)
        return old;
    uint32_t capacity = old ? (old->mask + 1) * 2 : FIRST_CAPACITY;
    struct table *table =
        selprof_allocate_in(&context->chunk, sizeof *table + capacity * sizeof(struct entry));
    if (!table)
        return NULL;
    table->mask = capacity - 1;
    for (uint32_t i = 0; old && i <= old->mask; i++) {
        const struct entry *entry = &old->entries[i];
        if (entry->record) {
            *locate(table, (struct index_key){entry->hash, entry->scope}) = *entry;
            table->count++;
        }
    }
    context->index = offset_of(table);
    return table;
}

void *selprof_index_add(struct context *context, struct index_key key, struct chunk *chunk,
                        uint64_t size)
{
    struct table *table = table_with_space(context);
    void *record = table ? selprof_allocate_in(chunk, size) : NULL;
    if (record) {
        *locate(table, key) = (struct entry){key.hash, key.scope, offset_of(record)};
        table->count++;
    }
    return record;
}
