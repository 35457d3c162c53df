/* The call graph as a picture, laid out and drawn by Graphviz's `dot`. */
#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/formats/graph/dot.h"

/* GLib 2.56 casts a cleanup function to one without a result. */
static void close_stream(FILE *stream)
{
    fclose(stream);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, close_stream)

static FILE *open_scratch(void)
{
    return fdopen(memfd_create("selprof", MFD_CLOEXEC), "w+");
}

/* Runs in the child. */
static void redirect(void *descriptors)
{
    dup2(((const int *)descriptors)[0], STDIN_FILENO);
    dup2(((const int *)descriptors)[1], STDOUT_FILENO);
}

/* The picture is held back until `dot` has succeeded, so that a partial one is never written. */
static bool draw(FILE *out, const struct view *view, const char *type_option, GError **error)
{
    g_autoptr(FILE) graph = open_scratch();
    g_autoptr(FILE) picture = open_scratch();
    if (!graph || !picture || !dot_format.write(graph, view, error) || fseek(graph, 0, SEEK_SET))
        return fail(error, "cannot hand the graph to `dot`: %s; write a .dot file instead",
                    g_strerror(errno));

    g_autoptr(GError) cause = NULL;
    GPid child;
    if (!g_spawn_async(NULL, (char *[]){"dot", (char *)type_option, NULL}, NULL,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, redirect,
                       (int[]){fileno(graph), fileno(picture)}, &child, &cause))
        return fail(error,
                    "a picture needs Graphviz's `dot`: %s; install the package graphviz, or "
                    "write a .dot file and draw it elsewhere",
                    cause->message);
    int status = 0;
    waitpid(child, &status, 0);
    if (!g_spawn_check_exit_status(status, &cause))
        return fail(error, "Graphviz's `dot` failed: %s; draw fewer functions with --top",
                    cause->message);

    rewind(picture);
    char chunk[BUFSIZ];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, picture));)
        fwrite(chunk, 1, size, out);
    return true;
}

static bool svg_write(FILE *out, const struct view *view, GError **error)
{
    return draw(out, view, "-Tsvg", error);
}

static bool png_write(FILE *out, const struct view *view, GError **error)
{
    return draw(out, view, "-Tpng", error);
}

const struct format svg_format = {
    .name = "svg",
    .extension = ".svg",
    .write = svg_write,
    .detail = DETAIL_PATHS,
    .refuses_groups = true,
    .runs_dot = true,
};

const struct format png_format = {
    .name = "png",
    .extension = ".png",
    .write = png_write,
    .detail = DETAIL_PATHS,
    .refuses_groups = true,
    .runs_dot = true,
    .binary = true,
};
