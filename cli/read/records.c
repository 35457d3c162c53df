#include "cli/read/records.h"

/* A counter takes 8 bytes, but several brief sites may share it. */
#define LEAST_BYTES_PER_COUNTER 4
#define SPARE_COUNTERS (1 << 20)

bool records_reject(struct records *records, const char *what, uint64_t offset)
{
    if (!records->damage) {
        records->damage = what;
        records->damage_offset = offset;
    }
    return false;
}

const void *records_find(struct records *records, const char *what, uint64_t offset, uint64_t size)
{
    if (offset + size > records->size) {
        const struct selprof_header *header = (const void *)records->bytes;
        size_t grown = __atomic_load_n(&header->size, __ATOMIC_ACQUIRE);
        records->size = MIN(grown, records->length);
    }
    if (offset < sizeof(struct selprof_header) || offset % 8 || offset + size > records->size) {
        records_reject(records, what, offset);
        return NULL;
    }
    return records->bytes + offset;
}

const void *records_claim(struct records *records, const char *what, uint64_t offset, uint64_t size)
{
    if (!g_hash_table_add(records->claimed, GUINT_TO_POINTER(offset))) {
        records_reject(records, what, offset);
        return NULL;
    }
    return records_find(records, what, offset, size);
}

bool records_spend(struct records *records, const char *what, uint64_t offset, uint64_t counters)
{
    records->counters += counters;
    return records->counters <= records->size / LEAST_BYTES_PER_COUNTER + SPARE_COUNTERS ||
           records_reject(records, what, offset);
}
