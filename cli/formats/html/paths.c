/* A frame keeps its true width under --top and --only. What they leave out beneath it becomes one
 * path, of the function 0. */
#include "cli/formats/html/paths.h"

#include "cli/formats/common/flame.h"

/* The paths that `tree` would list; NULL for all. */
static bool *find_shown(const struct view *view, const struct aggregate *aggregate)
{
    if (!view->query.top && !view->query.only)
        return NULL;
    bool *shown = g_new0(bool, aggregate->paths->len);
    g_autoptr(GPtrArray) chosen = view_paths(view, aggregate);
    for (guint index = 0; index < chosen->len; index++) {
        const struct call_path *path = chosen->pdata[index];
        for (; path && !shown[path->index]; path = path->parent)
            shown[path->index] = true;
    }
    return shown;
}

/* `rests` has the width of each kind, for each of the numbered paths. */
static void write_rests(const struct writer *writer, const uint64_t *rests, unsigned count)
{
    for (unsigned parent = 0; parent <= count; parent++) {
        const uint64_t *widths = &rests[(size_t)parent * TIME_KINDS];
        if (!(widths[TIME_WALL] | widths[TIME_RUNNING] | widths[TIME_WAITING]))
            continue;
        text_put_number(writer->out, ',', parent);
        text_put_number(writer->out, ',', 0);
        for (unsigned kind = 0; kind < writer->kinds; kind++)
            text_put_number(writer->out, ',', widths[kind]);
        fputs(",\"\"", writer->out);
    }
}

void paths_write(struct writer *writer, const struct aggregate *aggregate)
{
    FILE *out = writer->out;
    const unsigned kinds = writer->kinds;
    struct flame *flames[TIME_KINDS];
    fputs("[0,0", out);
    for (unsigned kind = 0; kind < kinds; kind++) {
        flames[kind] = flame_derive(
            &(struct view){.model = writer->view->model, .query.time = kind}, aggregate);
        fputs(",0", out);
    }
    fputs(",\"\"", out);

    g_autofree unsigned *functions = g_new(unsigned, aggregate->rows->len);
    for (guint index = 0; index < aggregate->rows->len; index++)
        functions[index] =
            writer_number(writer, ((struct row *)aggregate->rows->pdata[index])->function);
    g_autofree bool *shown = find_shown(writer->view, aggregate);
    g_autofree uint64_t *rests =
        shown ? g_new0(uint64_t, ((size_t)aggregate->paths->len + 1) * TIME_KINDS) : NULL;
    g_autofree unsigned *numbers = g_new0(unsigned, aggregate->paths->len);
    unsigned count = 0;
    for (guint index = 0; index < aggregate->paths->len; index++) {
        const struct call_path *path = aggregate->paths->pdata[index];
        unsigned parent = path->parent ? numbers[path->parent->index] : 0, seen_in = 0;
        for (unsigned kind = 0; kind < kinds; kind++)
            seen_in |= flames[kind][index].width_ns ? 1 << kind : 0;
        if (!seen_in || (path->parent && !parent))
            continue;
        if (shown && !shown[index]) {
            for (unsigned kind = 0; kind < kinds; kind++)
                rests[(size_t)parent * TIME_KINDS + kind] += flames[kind][index].width_ns;
            continue;
        }
        numbers[index] = ++count;
        text_put_number(out, ',', parent);
        text_put_number(out, ',', functions[path->row->index]);
        for (unsigned kind = 0; kind < kinds; kind++)
            text_put_number(out, ',', flames[kind][index].self_ns);
        writer_put_outline(writer, aggregate, &path->sums, seen_in);
    }
    if (rests)
        write_rests(writer, rests, count);
    putc(']', out);
    for (unsigned kind = 0; kind < kinds; kind++)
        g_free(flames[kind]);
}
