#include "cli/read/firmware_records.h"

#include <math.h>
#include <string.h>

#include "abi/standby.h"
#include "cli/read/catalog.h"
#include "cli/read/firmware_costs.h"
#include "cli/read/firmware_format_1.h"
#include "cli/read/firmware_stacks.h"

static bool read_catalog(struct firmware_reader *reader, const char *bytes, size_t size,
                         GError **error)
{
    struct profile *profile = reader->profile;
    GArray *entries = catalog_parse(bytes, size);
    if (!entries)
        return fail(
            error,
            "%s: the firmware's profile is damaged (its names); did the firmware write over it?",
            profile->path);
    g_ptr_array_add(profile->catalogs, entries);
    for (guint index = 0; index < entries->len; index++) {
        struct catalog_entry *entry = &g_array_index(entries, struct catalog_entry, index);
        if (entry->kind != SELPROF_ENTRY_PROBED)
            continue;
        gpointer key = GUINT_TO_POINTER(selprof_firmware_key(entry->id));
        const struct catalog_entry *other = g_hash_table_lookup(reader->functions, key);
        if (other && other->id != entry->id)
            return fail(error, "%s: %s and %s happen to share their counters; select only one",
                        profile->path, other->fields[SELPROF_FIELD_SYMBOL],
                        entry->fields[SELPROF_FIELD_SYMBOL]);
        g_hash_table_insert(reader->functions, key, entry);
    }
    return true;
}

/* A function that is off now was on before, if it has calls. */
static void add_switch(struct profile *profile, const struct profile_count *count, unsigned mode,
                       GHashTable *timed)
{
    struct profile_switch found = {count->function, {.flags = mode ? SELPROF_SWITCH_IS_ON : 0}};
    if (mode > SELPROF_SWITCH_COUNT || g_hash_table_contains(timed, &count->function))
        found.record.mode = SELPROF_SWITCH_TIME;
    else if (mode || count->calls)
        found.record.mode = SELPROF_SWITCH_COUNT;
    if (found.record.mode)
        g_array_append_val(profile->switches, found);
}

static GHashTable *find_timed(const struct profile *profile)
{
    GHashTable *timed = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint thread = 0; thread < profile->threads->len; thread++) {
        const struct profile_stack *stack =
            ((struct profile_thread *)profile->threads->pdata[thread])->stacks->pdata[0];
        for (guint index = 0; index < stack->nodes->len; index++)
            if (stack_node(stack, index)->calls || stack_node(stack, index)->self)
                g_hash_table_add(timed, (void *)&stack_node(stack, index)->function);
    }
    return timed;
}

/* Adds the calls of each kind of counter to `kinds`. */
static bool read_counts(struct firmware_reader *reader, const char *entries, double *kinds)
{
    struct profile *profile = reader->profile;
    uint32_t size = reader->header.counted_end - reader->header.counted;
    if (!size)
        return true;
    g_autoptr(GHashTable) timed = find_timed(profile);
    struct profile_thread *thread =
        profile_add_thread(profile, 0, g_strdup("all tasks and handlers"));
    thread->cpu_ns = isnan(profile->cpu_ns) ? NAN : 0;
    /* Reports list the threads from the last, and this is to stay at their end. */
    gpointer *threads = profile->threads->pdata;
    memmove(threads + 1, threads, (profile->threads->len - 1) * sizeof *threads);
    threads[0] = thread;
    struct selprof_firmware_counted counted;
    for (size_t offset = 0; offset + sizeof counted <= size; offset += sizeof counted) {
        memcpy(&counted, entries + offset, sizeof counted);
        const struct catalog_entry *entry =
            g_hash_table_lookup(reader->functions, GUINT_TO_POINTER(counted.key));
        if (!entry)
            return firmware_reject(reader, 0);
        struct profile_count count = {.function = entry->id};
        memcpy(&count.calls, entries + size + offset, sizeof count.calls);
        if (reader->header.format > 1) {
            unsigned kind = counted.counter & SELPROF_COUNTER_KIND_MASK;
            uint16_t credit = count.calls;
            count.calls >>= SELPROF_CREDIT_BITS;
            count.is_free =
                kind == SELPROF_COUNTER_OF_LOOPS || kind == SELPROF_COUNTER_OF_STANDBY_LOOPS;
            count.is_of_standby = kind >= SELPROF_COUNTER_STANDBY;
            if (kind == SELPROF_COUNTER_STANDBY)
                add_switch(profile, &count, credit, timed);
            else
                count.calls -= MIN(credit, count.calls);
            kinds[kind] += count.calls;
        }
        if (count.calls)
            g_array_append_val(thread->counts, count);
    }
    return true;
}

static bool read_all(struct firmware_reader *reader, const char *counted)
{
    double kinds[SELPROF_COUNTER_KIND_MASK + 1] = {0};
    if (reader->header.format == 1)
        return firmware_format_1_read_stacks(reader) && read_counts(reader, counted, kinds);
    if (!firmware_stacks_read(reader) || !read_counts(reader, counted, kinds))
        return false;
    firmware_costs_estimate(reader->profile, &reader->header, kinds);
    return true;
}

bool firmware_records_read(struct profile *profile, const struct selprof_firmware_header *header,
                           const char *catalog, GBytes *names, GError **error)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    struct firmware_reader reader = {profile, *header, functions, claimed, 0};
    size_t size = selprof_catalog_size(header);
    if (!size && !names && header->format > 1)
        return fail(error, "%s: the firmware's names stayed in its ELF file; give that with --elf",
                    profile->path);
    const char *bytes = size || !names ? catalog : g_bytes_get_data(names, &size);
    if (!read_catalog(&reader, bytes, size, error))
        return false;
    if (read_all(&reader, catalog + selprof_catalog_size(header)))
        return true;
    if (bytes != catalog)
        return fail(error, "%s: the profile does not fit --elf; name the file that the board runs",
                    profile->path);
    return fail(
        error,
        "%s: the firmware's profile is damaged (at byte %u); did the firmware write over it?",
        profile->path, reader.damage * SELPROF_LINK_UNIT);
}
