#include "cli/read/reader.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "abi/packing.h"
#include "cli/read/firmware.h"
#include "cli/read/hosted.h"
#include "cli/read/live.h"
#include "cli/read/packing.h"

/* A running process may outgrow the mapping, which looks like damage until it is mapped anew. */
#define ATTEMPTS 4

static bool read_hosted_header(struct profile *profile, GError **error)
{
    if (!hosted_read_header(profile, error))
        return false;
    if (!profile->position && selprof_is_stale(g_mapped_file_get_length(profile->file)))
        profile->header.flags |= SELPROF_PROFILE_INCOMPLETE;
    return true;
}

static bool read_header(struct profile *profile, bool *blank, GError **error)
{
    char magic[sizeof profile->header.magic] = {0};
    size_t length = g_mapped_file_get_length(profile->file);
    if (length > profile->position)
        memcpy(magic, g_mapped_file_get_contents(profile->file) + profile->position,
               MIN(length - profile->position, sizeof magic));
    /* With more profiles than the file has space for, their list is a loop. */
    if (!memcmp(magic, SELPROF_MAGIC, sizeof magic) &&
        profile->number <= length / SELPROF_EMBEDDED_UNIT)
        return read_hosted_header(profile, error);
    if (profile->position)
        return fail(error, "%s: the profile is cut off or damaged (that of a child); copy it again",
                    profile->path);

    profile->firmware_start = length ? firmware_find(profile->file) : NULL;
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

static struct profile *map_profile(const char *path, const struct profile *previous, bool *blank,
                                   GError **error)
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
    GMappedFile *file = packing_map(path, error);
    if (!file)
        return NULL;
    struct profile *profile = profile_new(path, file);
    if (previous) {
        profile->position = (uint64_t)previous->header.next_in_file * SELPROF_EMBEDDED_UNIT;
        profile->number = previous->number + 1;
    }
    if (read_header(profile, blank, error))
        return profile;
    profile_free(profile);
    return NULL;
}

static struct profile *read_after(const char *path, const struct profile *previous, bool *blank,
                                  GError **error)
{
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        GError **last_error = attempt == ATTEMPTS ? error : NULL;
        *blank = false;
        struct profile *profile = map_profile(path, previous, blank, last_error);
        if (profile)
            live_catch_up(profile);
        if (profile && (profile->firmware_start ? firmware_read_records
                                                : hosted_read_records)(profile, last_error)) {
            live_read_cpu(profile);
            return profile;
        }
        profile_free(profile);
    }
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

struct selprof_header profile_peek(const char *path)
{
    bool blank;
    struct profile *profile = map_profile(path, NULL, &blank, NULL);
    struct selprof_header header = profile ? profile->header : (struct selprof_header){0};
    profile_free(profile);
    return header;
}
