#include "cli/read/hosted.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "cli/read/catalog.h"
#include "cli/read/format_1.h"
#include "cli/read/stack.h"

struct hosted_reader {
    struct records records;
    struct profile *profile;
    GHashTable *threads; /* offset -> struct profile_thread */
};

static bool read_counts(struct records *records, selprof_offset offset, GArray *counts)
{
    while (offset) {
        const struct selprof_counters *counters =
            records_claim(records, "counters", offset, sizeof *counters);
        const struct selprof_module_record *module =
            counters ? records_find(records, "module", counters->module, sizeof *module) : NULL;
        if (!module)
            return false;
        uint64_t count = module->counted_count, size = count * sizeof(uint64_t);
        if (count) {
            const uint64_t *ids = records_find(records, "module", module->counted, size);
            const uint64_t *calls =
                records_find(records, "counters", offset + sizeof *counters, size);
            if (!ids || !calls || !records_spend(records, "counters", offset, count))
                return false;
            for (uint64_t index = 0, counter = 0; index < count; index++) {
                counter = ids[index] & SELPROF_SHARES_COUNTER ? counter : index;
                bool is_batched = index + 1 < count && ids[index + 1] == SELPROF_BATCHED;
                struct profile_count found = {ids[index] & ~SELPROF_SHARES_COUNTER, calls[counter],
                                              &calls[counter], counter != index || is_batched,
                                              module->switches != 0};
                if (found.calls && ids[index] != SELPROF_BATCHED)
                    g_array_append_val(counts, found);
            }
        }
        offset = counters->older;
    }
    return true;
}

/* Reads the thread at its first mention: a stack may be linked in before its thread is. */
static struct profile_thread *find_thread(struct hosted_reader *reader, selprof_offset offset)
{
    struct profile_thread *thread = g_hash_table_lookup(reader->threads, GUINT_TO_POINTER(offset));
    if (thread)
        return thread;
    const struct selprof_header *header = &reader->profile->header;
    const struct selprof_thread *record = records_find(
        &reader->records, "thread", offset, header->format == 1 ? FORMAT_1_THREAD : sizeof *record);
    if (!record)
        return NULL;
    char name[sizeof record->name + 1] = {0};
    memcpy(name, record->name, sizeof record->name);
    bool has_several_names =
        header->format != 1 && record->thread_count > 1 &&
        (selprof_cut_to_common_start(name, record->earlier_name) || record->earlier_names_differ);
    thread = profile_add_thread(reader->profile, offset,
                                g_strconcat(name, has_several_names ? "*" : "", NULL));
    thread->has_several_names = has_several_names;
    thread->tid = record->tid;
    thread->thread_count = MAX(record->thread_count, 1);
    if (!isnan(reader->profile->cpu_ns)) {
        thread->cpu_ns = record->cpu_ns;
        thread->cpu_offset_ns = record->cpu_offset_ns;
        thread->checked_at = record->checked_at;
        thread->checked_cpu_ns = record->checked_cpu_ns;
    }
    g_hash_table_insert(reader->threads, GUINT_TO_POINTER(offset), thread);
    return read_counts(&reader->records, record->counters, thread->counts) ? thread : NULL;
}

static bool read_threads(struct hosted_reader *reader, selprof_offset offset)
{
    while (offset) {
        const struct selprof_thread *record =
            records_claim(&reader->records, "thread", offset, FORMAT_1_THREAD);
        if (!record || !find_thread(reader, offset))
            return false;
        offset = record->older;
    }
    return true;
}

static bool read_stacks(struct hosted_reader *reader, selprof_offset offset)
{
    while (offset) {
        const struct selprof_context *record =
            records_claim(&reader->records, "stack", offset, sizeof *record);
        struct profile_thread *thread = record ? find_thread(reader, record->thread) : NULL;
        struct profile_stack *stack =
            thread ? stack_read(&reader->records, &reader->profile->header, offset, thread->counts)
                   : NULL;
        if (!stack)
            return false;
        g_ptr_array_add(thread->stacks, stack);
        offset = record->older;
    }
    return true;
}

static bool read_switches(struct hosted_reader *reader, const struct selprof_module_record *module)
{
    struct records *records = &reader->records;
    uint64_t count = module->counted_count;
    if (reader->profile->header.format == 1 || !module->switches || !count)
        return true;
    const uint64_t *ids = records_find(records, "module", module->counted, count * sizeof *ids);
    const struct selprof_switch_record *switches =
        records_find(records, "switches", module->switches, count * sizeof *switches);
    if (!ids || !switches || !records_spend(records, "switches", module->switches, count))
        return false;
    for (uint64_t index = 0; index < count; index++) {
        struct profile_switch found = {ids[index] & ~SELPROF_SHARES_COUNTER, switches[index]};
        if (found.record.mode)
            g_array_append_val(reader->profile->switches, found);
    }
    return true;
}

static void cut_frames_of(struct profile_stack *stack, GHashTable *records)
{
    for (guint index = 0; index < stack->frames->len; index++) {
        struct profile_frame *frame = &g_array_index(stack->frames, struct profile_frame, index);
        const struct selprof_switch_record *record =
            g_hash_table_lookup(records, &stack_node(stack, frame->node)->function);
        if (record && frame->start < record->off_at)
            frame->off_at = record->off_at;
    }
}

/* Notes which frames were open when their probes were switched off. */
static void cut_frames(struct profile *profile)
{
    g_autoptr(GHashTable) records = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint index = 0; index < profile->switches->len; index++) {
        struct profile_switch *each =
            &g_array_index(profile->switches, struct profile_switch, index);
        if (each->record.off_at)
            g_hash_table_insert(records, &each->function, &each->record);
    }
    for (guint index = 0; index < profile->threads->len; index++) {
        const GPtrArray *stacks = ((struct profile_thread *)profile->threads->pdata[index])->stacks;
        for (guint each = 0; each < stacks->len; each++)
            cut_frames_of(stacks->pdata[each], records);
    }
}

static bool read_modules(struct hosted_reader *reader, selprof_offset offset)
{
    struct records *records = &reader->records;
    uint64_t catalog_bytes = 0;
    while (offset) {
        const struct selprof_module_record *found =
            records_claim(records, "module", offset, sizeof *found);
        if (!found)
            return false;
        struct selprof_module_record module = *found;
        if (module.catalog_size) {
            const char *bytes =
                records_find(records, "catalog", module.catalog, module.catalog_size);
            catalog_bytes += module.catalog_size;
            GArray *entries = bytes && catalog_bytes <= records->size
                                  ? catalog_parse(bytes, module.catalog_size)
                                  : NULL;
            /* One process's damaged copy must not cost an archive the figures of all others. */
            if (entries)
                g_ptr_array_add(reader->profile->catalogs, entries);
            else if (!bytes || !(reader->profile->header.flags & SELPROF_PROFILE_ARCHIVE))
                return records_reject(records, "catalog", module.catalog);
        }
        if (!read_switches(reader, &module))
            return false;
        offset = module.older;
    }
    return true;
}

/* The threads of a killed process have read their clocks later than the process's was. */
static void sum_cpu_of_threads(struct profile *profile)
{
    double cpu_ns = 0;
    for (guint index = 0; index < profile->threads->len; index++)
        cpu_ns += ((struct profile_thread *)profile->threads->pdata[index])->cpu_ns;
    if (cpu_ns > profile->cpu_ns)
        profile->cpu_ns = cpu_ns;
}

bool hosted_read_records(struct profile *profile, GError **error)
{
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
    struct hosted_reader reader = {
        .records = {.bytes = profile_start(profile),
                    .length = g_bytes_get_size(profile->bytes),
                    .size = profile->header.size,
                    .claimed = claimed},
        .profile = profile,
        .threads = threads,
    };
    /* The modules come last, to name every function that the other records have mentioned. */
    const struct selprof_header *live = (const void *)reader.records.bytes;
    if (read_stacks(&reader, live->contexts) && read_threads(&reader, live->threads) &&
        read_modules(&reader, __atomic_load_n(&live->modules, __ATOMIC_ACQUIRE))) {
        sum_cpu_of_threads(profile);
        cut_frames(profile);
        return true;
    }
    return fail(error,
                "%s: the profile is damaged (%s at byte %" G_GUINT64_FORMAT
                "); leave this file out, or run the program again",
                profile->path, reader.records.damage,
                profile->position + reader.records.damage_offset);
}

bool hosted_read_header(struct profile *profile, GError **error)
{
    struct selprof_header *header = &profile->header;
    const char *path = profile->path;
    size_t length = g_bytes_get_size(profile->bytes);
    memcpy(header, profile_start(profile), MIN(length, sizeof *header));
    header->program[sizeof header->program - 1] = 0;
    header->host[sizeof header->host - 1] = 0;

    if (length >= sizeof *header && (!header->format || header->format > SELPROF_FORMAT))
        return fail(
            error,
            "%s: the profile has format %u, and this selprof reads up to format %u; use the "
            "selprof that the program was built with",
            path, header->format, SELPROF_FORMAT);
    if (length < sizeof *header || length < header->size)
        return fail(error, "%s: the profile is cut off after %zu bytes; copy it again", path,
                    length);
    if (header->size < sizeof *header)
        return fail(error, "%s: the profile is damaged (its size); run the program again", path);
    if (header->format == 1)
        memset(&header->idle, 0, sizeof *header - offsetof(struct selprof_header, idle));
    if (header->cpu_ns && !(header->flags & SELPROF_PROFILE_LACKS_RUNNING))
        profile->cpu_ns = header->cpu_ns;
    return true;
}
