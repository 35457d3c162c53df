/* The call graph as a picture, laid out and drawn by Graphviz's `dot`. */
#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "cli/formats/format.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static FILE *open_scratch(void)
{
    return fdopen(memfd_create("selprof", MFD_CLOEXEC), "w+");
}

/* The picture is held back until `dot` has succeeded, so that no half of one gets out. */
static bool draw(FILE *out, const struct view *view, const char *type_option, GError **error)
{
    g_autoptr(FILE) graph = open_scratch();
    g_autoptr(FILE) picture = open_scratch();
    if (!graph || !picture || !dot_write(graph, view, error) || fseek(graph, 0, SEEK_SET))
        return fail(error, "cannot hand the graph to `dot`: %s; write a .dot file instead",
                    g_strerror(errno));

    g_autoptr(GError) cause = NULL;
    GPid child;
    if (!g_spawn_async_with_fds(NULL, (char *[]){"dot", (char *)type_option, NULL}, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &child,
                                fileno(graph), fileno(picture), -1, &cause))
        return fail(error,
                    "a picture needs Graphviz's `dot`: %s; install the package graphviz, or "
                    "write a .dot file and draw it elsewhere",
                    cause->message);
    int status = 0;
    waitpid(child, &status, 0);
    if (!g_spawn_check_wait_status(status, &cause))
        return fail(error, "Graphviz's `dot` failed: %s; draw fewer functions with --top",
                    cause->message);

    rewind(picture);
    char chunk[BUFSIZ];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, picture));)
        fwrite(chunk, 1, size, out);
    return true;
}

bool svg_write(FILE *out, const struct view *view, GError **error)
{
    return draw(out, view, "-Tsvg", error);
}

bool png_write(FILE *out, const struct view *view, GError **error)
{
    return draw(out, view, "-Tpng", error);
}
