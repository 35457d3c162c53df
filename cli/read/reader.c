#include "cli/read/reader.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/read/extents.h"
#include "cli/read/firmware.h"
#include "cli/read/hosted.h"
#include "cli/read/live.h"
#include "cli/read/records.h"

/* A running process may change what is being read, which looks like damage. A repeat that finds a
 * larger profile, which had outgrown the mapping, does not count. */
#define REPEATS 3

static bool read_hosted_header(struct profile *profile, uint64_t file_length, GError **error)
{
    if (!hosted_read_header(profile, error))
        return false;
    if (!profile->position && selprof_is_stale(file_length))
        profile->header.flags |= SELPROF_PROFILE_INCOMPLETE;
    return true;
}

static bool read_header(struct profile *profile, uint64_t file_length, bool *blank, GError **error)
{
    char magic[sizeof profile->header.magic] = {0};
    size_t length = g_bytes_get_size(profile->bytes);
    if (length)
        memcpy(magic, profile_start(profile), MIN(length, sizeof magic));
    /* With more profiles than the file has space for, their list is a loop. */
    if (!memcmp(magic, SELPROF_MAGIC, sizeof magic) &&
        profile->number <= file_length / SELPROF_EXTENT_UNIT)
        return read_hosted_header(profile, file_length, error);
    if (profile->position)
        return fail(error, "%s: the profile is cut off or damaged (that of a child); copy it again",
                    profile->path);

    profile->firmware_start = length ? firmware_find(profile->bytes) : NULL;
    if (profile->firmware_start)
        return firmware_read_header(profile, error);

    *blank = !memcmp(magic, (char[sizeof magic]){0}, sizeof magic);
    if (*blank)
        return fail(error,
                    "%s: the file is blank: its process was stopped while starting, or firmware "
                    "has sent nothing",
                    profile->path);
    return fail(error, "%s: not a profile; name a *" SELPROF_SUFFIX " file or a run's folder",
                profile->path);
}

/* Sets the size of the mapping, even if it fails later. */
static struct profile *map_profile(const char *path, const struct profile *previous, size_t *size,
                                   bool *blank, GError **error)
{
    struct stat status;
    if (stat(path, &status)) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        fail(error, "%s: a profile must be a regular file; copy it into one", path);
        return NULL;
    }
    uint64_t position =
        previous ? (uint64_t)previous->header.next_in_file * SELPROF_EXTENT_UNIT : 0;
    uint64_t file_length;
    GBytes *bytes = extents_map(path, position, &file_length, error);
    if (!bytes)
        return NULL;
    *size = g_bytes_get_size(bytes);
    struct profile *profile = profile_new(path, bytes);
    profile->position = position;
    profile->number = previous ? previous->number + 1 : 0;
    if (read_header(profile, file_length, blank, error))
        return profile;
    profile_free(profile);
    return NULL;
}

static struct profile *read_after(const char *path, const struct profile *previous, bool *blank,
                                  GError **error)
{
    GError *failure = NULL;
    size_t size = 0, largest = 0;
    for (int repeats = 0; repeats < REPEATS; repeats += size <= largest) {
        largest = MAX(size, largest);
        g_clear_error(&failure);
        *blank = false;
        struct profile *profile = map_profile(path, previous, &size, blank, &failure);
        if (profile)
            live_catch_up(profile);
        if (profile && (profile->firmware_start ? firmware_read_records
                                                : hosted_read_records)(profile, &failure)) {
            live_read_cpu(profile);
            return profile;
        }
        profile_free(profile);
    }
    g_propagate_error(error, failure);
    return NULL;
}

struct profile *profile_read(const char *path, bool *blank, GError **error)
{
    return read_after(path, NULL, blank, error);
}

struct profile *profile_read_next(const struct profile *previous, GError **error)
{
    bool blank;
    return previous->header.next_in_file ? read_after(previous->path, previous, &blank, error)
                                         : NULL;
}

static bool stack_has_calls(const struct profile_stack *stack)
{
    for (guint index = 0; index < stack->nodes->len; index++)
        if (g_array_index(stack->nodes, struct profile_node, index).calls)
            return true;
    return false;
}

bool profile_is_unused(const struct profile *profile)
{
    const struct selprof_header *header = &profile->header;
    unsigned flags = SELPROF_PROFILE_FORKED | SELPROF_PROFILE_EXITED | SELPROF_PROFILE_INCOMPLETE;
    if (header->format == 1 || (header->flags & flags) != SELPROF_PROFILE_FORKED ||
        header->earlier_unfinished != header->earlier_processes || header->lost_children ||
        profile->liveness == LIVENESS_RUNNING)
        return false;
    for (guint index = 0; index < profile->threads->len; index++) {
        const struct profile_thread *thread = profile->threads->pdata[index];
        if (thread->counts->len)
            return false;
        for (guint each = 0; each < thread->stacks->len; each++)
            if (stack_has_calls(thread->stacks->pdata[each]))
                return false;
    }
    return true;
}

void profile_list_absorbed(const char *path, GHashTable *keys)
{
    bool blank;
    size_t size;
    struct profile *profile = map_profile(path, NULL, &size, &blank, NULL);
    if (profile && profile->header.flags & SELPROF_PROFILE_ARCHIVE) {
        struct records records = {
            .bytes = profile_start(profile), .length = size, .size = profile->header.size};
        uint64_t next = profile->header.absorbed;
        const struct selprof_absorbed *list = records_find(&records, "list", next, sizeof *list);
        next += sizeof *list;
        for (uint64_t index = 0; list && index < list->count; index++, next += sizeof(uint64_t)) {
            const uint64_t *key = records_find(&records, "list", next, sizeof *key);
            if (!key)
                break;
            g_hash_table_add(keys, g_memdup(key, sizeof *key));
        }
    }
    profile_free(profile);
}

struct selprof_header profile_peek(const char *path)
{
    bool blank;
    size_t size;
    struct profile *profile = map_profile(path, NULL, &size, &blank, NULL);
    struct selprof_header header = profile ? profile->header : (struct selprof_header){0};
    profile_free(profile);
    return header;
}
