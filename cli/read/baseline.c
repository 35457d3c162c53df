#include "cli/read/baseline.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/read/extents.h"
#include "cli/read/live.h"
#include "cli/read/reader.h"

/* A running program may link in a record that the copy has already passed. */
#define ATTEMPTS 20

static char *path_of(const char *path, uint64_t position)
{
    return position
               ? g_strdup_printf("%s.%" G_GUINT64_FORMAT SELPROF_BASELINE_SUFFIX, path, position)
               : g_strconcat(path, SELPROF_BASELINE_SUFFIX, NULL);
}

bool baseline_exists(const char *path)
{
    g_autofree char *baseline = path_of(path, 0);
    if (g_file_test(baseline, G_FILE_TEST_EXISTS))
        return true;
    if (!profile_peek(path).next_in_file)
        return false;
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *each; entries && (each = g_dir_read_name(entries));)
        if (g_str_has_prefix(each, name) && g_str_has_suffix(each, SELPROF_BASELINE_SUFFIX))
            return true;
    return false;
}

/* Apart from the number of extents, of which a copy has none. */
static bool has_same_bytes(const struct profile *copy, const struct profile *profile)
{
    size_t before = offsetof(struct selprof_header, extent_count);
    size_t after = before + sizeof profile->header.extent_count;
    return !memcmp(profile_start(copy), profile_start(profile), before) &&
           !memcmp(profile_start(copy) + after, profile_start(profile) + after,
                   profile->header.size - after);
}

/* An archive starts earlier once an older process has been added to it. */
static void follow_start(struct selprof_header *copy, const struct selprof_header *archive)
{
    if (copy->created_unix_ns != archive->created_unix_ns || copy->start < archive->start)
        return;
    copy->idle += copy->start - archive->start;
    copy->start = archive->start;
    copy->start_unix_ns = archive->start_unix_ns;
}

struct profile *baseline_read(const struct profile *profile, GError **error)
{
    g_autofree char *path = path_of(profile->path, profile->position);
    bool blank;
    struct profile *earlier =
        g_file_test(path, G_FILE_TEST_EXISTS) ? profile_read(path, &blank, error) : NULL;
    const struct selprof_header *header = &profile->header;
    if (earlier && earlier->header.flags & header->flags & SELPROF_PROFILE_ARCHIVE)
        follow_start(&earlier->header, header);
    if (!earlier || earlier->header.start != header->start) { /* that of an older file */
        profile_free(earlier);
        return NULL;
    }
    g_free(earlier->path);
    earlier->path = g_strdup(profile->path);
    earlier->position = profile->position;
    earlier->header.ns_per_tick = header->ns_per_tick; /* a process keeps refining it */
    /* The profile of a killed process has not changed since. */
    bool had_ended = earlier->header.flags & SELPROF_PROFILE_EXITED ||
                     (profile->liveness == LIVENESS_ENDED && earlier->header.size == header->size &&
                      has_same_bytes(earlier, profile));
    earlier->liveness = had_ended ? LIVENESS_ENDED : LIVENESS_RUNNING;
    return earlier;
}

/* A running process has yet to record its latest processor time, and later none can tell. */
static void store_cpu(char *bytes, const struct profile *profile)
{
    ((struct selprof_header *)bytes)->cpu_ns = (uint64_t)profile->cpu_ns;
    for (guint index = 0; index < profile->threads->len; index++) {
        const struct profile_thread *thread = profile->threads->pdata[index];
        ((struct selprof_thread *)(bytes + thread->record))->cpu_ns = (uint64_t)thread->cpu_ns;
        for (guint each = 0; each < thread->stacks->len; each++) {
            const struct profile_stack *stack = thread->stacks->pdata[each];
            ((struct selprof_context *)(bytes + stack->record))->ran_until = stack->ran_until;
        }
    }
}

/* Whoever cannot read the profile cannot read its copy either. */
static bool write_copy(const struct profile *profile, const char *path, GError **error)
{
    struct stat status;
    if (stat(profile->path, &status))
        return fail(error, "%s: %s", profile->path, g_strerror(errno));
    uint64_t file_length;
    g_autoptr(GBytes) mapped = extents_map(profile->path, profile->position, &file_length, error);
    if (!mapped)
        return false;
    size_t length;
    const char *start = g_bytes_get_data(mapped, &length);
    if (length < profile->header.size)
        return fail(error, "%s: the profile has been cut off", profile->path);
    size_t size = MIN(((const struct selprof_header *)start)->size, length);
    g_autofree char *bytes = g_malloc(MAX(size, profile->header.size));
    struct profile now = *profile;
    live_catch_up(&now);
    memcpy(bytes, start, size);
    ((struct selprof_header *)bytes)->extent_count = 0;
    if (now.liveness == LIVENESS_RUNNING) {
        ((struct selprof_header *)bytes)->latest = now.header.latest;
        live_read_cpu(&now);
        if (!isnan(now.cpu_ns) && size >= profile->header.size)
            store_cpu(bytes, &now);
    }
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0666);
    bool written = file >= 0 && write(file, bytes, size) == (ssize_t)size;
    if (written && !geteuid())
        written = !fchown(file, status.st_uid, status.st_gid);
    if (!written)
        fail(error, "cannot write %s: %s", path, g_strerror(errno));
    if (file >= 0)
        close(file);
    return written;
}

bool baseline_write(const struct profile *profile, GError **error)
{
    if (profile->firmware_start)
        return fail(error, "%s is of firmware, which cannot be reset from here", profile->path);
    if (access(profile->path, W_OK))
        return fail(error, "%s: %s; only someone who may write a profile can reset it",
                    profile->path, g_strerror(errno));
    g_autofree char *path = path_of(profile->path, profile->position);
    g_autofree char *draft = g_strdup_printf("%s~%d", path, (int)getpid());
    struct profile *copy = NULL;
    for (int attempt = 1; !copy && !*error && write_copy(profile, draft, error); attempt++) {
        bool blank;
        copy = profile_read(draft, &blank, attempt == ATTEMPTS ? error : NULL);
    }
    profile_free(copy);
    if (!*error && rename(draft, path))
        fail(error, "cannot write %s: %s", path, g_strerror(errno));
    unlink(draft);
    return !*error;
}
