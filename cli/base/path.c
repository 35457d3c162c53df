#include "cli/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

char *path_absolute(const char *path)
{
    g_autofree char *here = g_path_is_absolute(path) ? NULL : g_get_current_dir();
    return here ? g_build_filename(here, path, NULL) : g_strdup(path);
}

char *path_beside(const char *resolved, unsigned levels, const char *relative)
{
    if (!levels)
        return g_build_filename(resolved, relative, NULL);
    g_autofree char *parent = g_path_get_dirname(resolved);
    return path_beside(parent, levels - 1, relative);
}

static bool write_all(int descriptor, const char *bytes, size_t size)
{
    for (ssize_t written; size; bytes += written, size -= written)
        if ((written = write(descriptor, bytes, size)) < 0)
            return false;
    return true;
}

/* GLib's function for this takes a mode only from version 2.66. */
bool path_replace_file(const char *path, const char *bytes, size_t size, mode_t mode)
{
    g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0)
        return false;
    bool written = write_all(descriptor, bytes, size) && (!fsync(descriptor) || errno == EINVAL);
    if (!close(descriptor) && written && !rename(temporary, path))
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}
