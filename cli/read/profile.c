#include "cli/read/profile.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/read/catalog.h"
#include "cli/read/firmware.h"
#include "cli/read/live.h"
#include "cli/read/stack.h"

/* A running process may outgrow the mapping, which looks like damage until it is mapped anew. */
#define ATTEMPTS 4

struct profile_reader {
    struct records records;
    struct profile *profile;
    GHashTable *threads; /* offset -> struct profile_thread */
};

static void thread_free(void *pointer)
{
    struct profile_thread *thread = pointer;
    g_free(thread->name);
    g_ptr_array_unref(thread->stacks);
    g_array_unref(thread->counts);
    g_free(thread);
}

struct profile_thread *profile_add_thread(struct profile *profile, selprof_offset record,
                                          char *name)
{
    struct profile_thread *thread = g_new0(struct profile_thread, 1);
    thread->record = record;
    thread->thread_count = 1;
    thread->name = name;
    thread->stacks = g_ptr_array_new_with_free_func((GDestroyNotify)stack_free);
    thread->counts = g_array_new(false, false, sizeof(struct profile_count));
    g_ptr_array_add(profile->threads, thread);
    return thread;
}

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
                struct profile_count found = {ids[index] & ~SELPROF_SHARES_COUNTER, calls[counter]};
                if (found.calls)
                    g_array_append_val(counts, found);
            }
        }
        offset = counters->older;
    }
    return true;
}

/* Reads the thread at its first mention: a stack may be linked in before its thread is. */
static struct profile_thread *find_thread(struct profile_reader *reader, selprof_offset offset)
{
    struct profile_thread *thread = g_hash_table_lookup(reader->threads, GUINT_TO_POINTER(offset));
    if (thread)
        return thread;
    const struct selprof_thread *record =
        records_find(&reader->records, "thread", offset, sizeof *record);
    if (!record)
        return NULL;
    thread =
        profile_add_thread(reader->profile, offset, g_strndup(record->name, sizeof record->name));
    thread->tid = record->tid;
    thread->thread_count = MAX(record->thread_count, 1);
    g_hash_table_insert(reader->threads, GUINT_TO_POINTER(offset), thread);
    return read_counts(&reader->records, record->counters, thread->counts) ? thread : NULL;
}

static bool read_threads(struct profile_reader *reader, selprof_offset offset)
{
    while (offset) {
        const struct selprof_thread *record =
            records_claim(&reader->records, "thread", offset, sizeof *record);
        if (!record || !find_thread(reader, offset))
            return false;
        offset = record->older;
    }
    return true;
}

static bool read_stacks(struct profile_reader *reader, selprof_offset offset)
{
    while (offset) {
        const struct selprof_stack *record =
            records_claim(&reader->records, "stack", offset, sizeof *record);
        struct profile_thread *thread = record ? find_thread(reader, record->thread) : NULL;
        struct profile_stack *stack =
            thread ? stack_read(&reader->records, &reader->profile->header, offset) : NULL;
        if (!stack)
            return false;
        g_ptr_array_add(thread->stacks, stack);
        offset = record->older;
    }
    return true;
}

static bool read_modules(struct profile_reader *reader, selprof_offset offset)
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
            if (!entries)
                return records_reject(records, "catalog", module.catalog);
            g_ptr_array_add(reader->profile->catalogs, entries);
        }
        offset = module.older;
    }
    return true;
}

static bool read_records(struct profile *profile, GError **error)
{
    g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
    struct profile_reader reader = {
        .records = {.bytes = g_mapped_file_get_contents(profile->file),
                    .length = g_mapped_file_get_length(profile->file),
                    .size = profile->header.size,
                    .claimed = claimed},
        .profile = profile,
        .threads = threads,
    };
    /* The modules come last, to name every function that the other records have mentioned. */
    const struct selprof_header *live = (const void *)reader.records.bytes;
    if (read_stacks(&reader, live->stacks) && read_threads(&reader, live->threads) &&
        read_modules(&reader, __atomic_load_n(&live->modules, __ATOMIC_ACQUIRE)))
        return true;
    return fault(error,
                 "%s: the profile is damaged (%s at byte %" G_GUINT64_FORMAT
                 "); leave this file out, or run the program again",
                 profile->path, reader.records.damage, reader.records.damage_offset);
}

static bool read_header(struct profile *profile, bool *blank, GError **error)
{
    struct selprof_header *header = &profile->header;
    const char *path = profile->path;
    size_t length = g_mapped_file_get_length(profile->file);
    if (length)
        memcpy(header, g_mapped_file_get_contents(profile->file), MIN(length, sizeof *header));
    header->program[sizeof header->program - 1] = 0;
    header->host[sizeof header->host - 1] = 0;

    bool is_hosted = !memcmp(header->magic, SELPROF_MAGIC, sizeof header->magic);
    if (!is_hosted && (profile->firmware_start = firmware_find(profile->file)))
        return firmware_read_header(profile, error);
    *blank = !memcmp(header->magic, (char[sizeof header->magic]){0}, sizeof header->magic);
    if (*blank)
        return fault(error,
                     "%s: the file is blank: its process was stopped while starting, or firmware "
                     "has sent nothing",
                     path);
    if (!is_hosted)
        return fault(error, "%s: not a profile; name a *" SELPROF_SUFFIX " file or a run's folder",
                     path);
    if (length >= sizeof *header && header->format != SELPROF_FORMAT)
        return fault(error,
                     "%s: the profile has format %u, and this selprof reads format %u; use the "
                     "selprof that the program was built with",
                     path, header->format, SELPROF_FORMAT);
    if (length < sizeof *header || length < header->size)
        return fault(error, "%s: the profile is cut off after %zu bytes; copy it again", path,
                     length);
    if (header->size < sizeof *header)
        return fault(error, "%s: the profile is damaged (its size); run the program again", path);
    return true;
}

static struct profile *map_profile(const char *path, bool *blank, GError **error)
{
    struct stat status;
    if (stat(path, &status)) {
        fault(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        fault(error, "%s: a profile must be a regular file; copy it into one", path);
        return NULL;
    }
    GMappedFile *file = g_mapped_file_new(path, false, error);
    if (!file)
        return NULL;
    struct profile *profile = g_new0(struct profile, 1);
    profile->path = g_strdup(path);
    profile->file = file;
    profile->threads = g_ptr_array_new_with_free_func(thread_free);
    profile->catalogs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    if (read_header(profile, blank, error))
        return profile;
    profile_free(profile);
    return NULL;
}

struct profile *profile_read(const char *path, bool *blank, GError **error)
{
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        GError **last_error = attempt == ATTEMPTS ? error : NULL;
        *blank = false;
        struct profile *profile = map_profile(path, blank, last_error);
        if (profile)
            live_catch_up(profile);
        if (profile &&
            (profile->firmware_start ? firmware_read_records : read_records)(profile, last_error))
            return profile;
        profile_free(profile);
    }
    return NULL;
}

struct selprof_header profile_peek(const char *path)
{
    bool blank;
    struct profile *profile = map_profile(path, &blank, NULL);
    struct selprof_header header = profile ? profile->header : (struct selprof_header){0};
    profile_free(profile);
    return header;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    g_ptr_array_unref(profile->threads);
    g_ptr_array_unref(profile->catalogs);
    g_mapped_file_unref(profile->file);
    g_free(profile->path);
    g_free(profile);
}
