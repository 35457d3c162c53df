#include "cli/read/reader.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/read/firmware.h"
#include "cli/read/hosted.h"
#include "cli/read/live.h"

/* A running process may outgrow the mapping, which looks like damage until it is mapped anew. */
#define ATTEMPTS 4

static bool read_header(struct profile *profile, bool *blank, GError **error)
{
    char magic[sizeof profile->header.magic] = {0};
    size_t length = g_mapped_file_get_length(profile->file);
    if (length)
        memcpy(magic, g_mapped_file_get_contents(profile->file), MIN(length, sizeof magic));
    if (!memcmp(magic, SELPROF_MAGIC, sizeof magic))
        return hosted_read_header(profile, error);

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

static struct profile *map_profile(const char *path, bool *blank, GError **error)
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
    GMappedFile *file = g_mapped_file_new(path, false, error);
    if (!file)
        return NULL;
    struct profile *profile = profile_new(path, file);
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
        if (profile && (profile->firmware_start ? firmware_read_records
                                                : hosted_read_records)(profile, last_error))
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
