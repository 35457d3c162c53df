#include "cli/commands/output.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/base/path.h"
#include "cli/formats/terminal/page.h"

static struct view fit_to_stream(struct view view, FILE *out)
{
    struct winsize size;
    bool terminal = !ioctl(fileno(out), TIOCGWINSZ, &size);
    const char *no_colour = g_getenv("NO_COLOR");
    view.width = terminal ? size.ws_col : 0;
    view.height = terminal && view.fits_screen ? size.ws_row : 0;
    view.colour = terminal && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb");
    return view;
}

bool output_to_stream(FILE *out, const struct format *format, struct view view, GError **error)
{
    if (format->binary && isatty(fileno(out)))
        return fail(error, "the format %s is not text; add -o FILE%s, or a pipe", format->name,
                    format->extension);
    view = fit_to_stream(view, out);
    if (!format->write(out, &view, error))
        return false;
    if (!format->holds_notes) {
        fflush(out);
        view = fit_to_stream(view, stderr);
        page_write_notes(stderr, &view);
    }
    return true;
}

static bool cannot_write(const char *path, const char *cause, GError **error)
{
    return fail(error, "cannot write %s: %s; give -o another file", path, cause);
}

/* Closes the stream, which may be NULL for a failure to open it. */
static bool write_and_close(FILE *out, const char *path, const struct format *format,
                            struct view view, GError **error)
{
    if (!out)
        return cannot_write(path, g_strerror(errno), error);
    bool written = output_to_stream(out, format, view, error), failed = ferror(out);
    if ((fclose(out) || failed) && written)
        return cannot_write(path, g_strerror(errno), error);
    return written;
}

static bool is_open_as(const struct stat *file, FILE *stream)
{
    struct stat open;
    return !fstat(fileno(stream), &open) && open.st_dev == file->st_dev &&
           open.st_ino == file->st_ino;
}

static bool output_to_file(const char *path, const struct format *format, struct view view,
                           GError **error)
{
    /* A device or a pipe must not be replaced, nor the log that /dev/stdout leads to. */
    struct stat status;
    bool exists = !stat(path, &status);
    if (exists && !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "w"), path, format, view, error);
    if (exists && is_open_as(&status, stdout))
        return output_to_stream(stdout, format, view, error);
    if (exists && is_open_as(&status, stderr))
        return output_to_stream(stderr, format, view, error);

    g_autofree char *text = NULL;
    size_t size;
    if (!write_and_close(open_memstream(&text, &size), path, format, view, error))
        return false;
    g_autofree char *target = realpath(path, NULL); /* replace a link's target, not the link */
    int mode = exists ? status.st_mode & ACCESSPERMS : DEFFILEMODE;
    return path_replace_file(target ? target : path, text, size, mode) ||
           cannot_write(path, g_strerror(errno), error);
}

bool output_to(const char *path, const struct format *format, struct view view, GError **error)
{
    static char buffer[1 << 16]; /* a report of all call paths may have millions of lines */
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    return path && !g_str_equal(path, "-") ? output_to_file(path, format, view, error)
                                           : output_to_stream(stdout, format, view, error);
}
