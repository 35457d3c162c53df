#include "cli/formats/graph/dot.h"

#include <math.h>

#include "cli/base/text.h"
#include "cli/formats/common/heading.h"
#include "cli/formats/common/labels.h"
#include "cli/formats/graph/graph.h"
#include "selection/names/name.h"

#define NAME_WIDTH 40
#define WIDEST_FAN 10 /* of one function's arrows, in a picture that runs downwards */

/* Graphviz expands sequences such as \N even within markup. */
static void write_markup(FILE *out, const char *printable)
{
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_autofree char *text = text_replaced(escaped, "\\", "\\\\");
    fputs(text, out);
}

/* The square root tells the many small shares apart. */
static double scale(double ns, double whole_ns)
{
    return ns > 0 ? sqrt(fmin(ns / whole_ns, 1)) : 0;
}

/* From cream through orange to red, all light enough for black text. */
static void write_fill(FILE *out, double heat)
{
    fprintf(out, "fillcolor=\"%.3f %.3f 1\"", 0.14 - 0.12 * heat, 0.04 + 0.58 * heat);
}

static const char *sign_of(unsigned flags)
{
    return flags & FLAG_SAMPLED ? "~" : "";
}

static void write_calls(FILE *out, uint64_t calls)
{
    fprintf(out, "%s call%s", text_count(calls).text, calls == 1 ? "" : "s");
}

static void write_node(FILE *out, const struct view *view, const struct row *row, const char *name,
                       double hottest_ns)
{
    const struct sums *sums = &row->sums;
    enum time_kind time = view->query.time;
    double whole_ns = aggregate_whole_ns(view->model->whole, time);
    g_autofree char *shorter = name_fitted(name, NAME_WIDTH, text_width);
    fprintf(out, "    f%u [label=<<table border=\"0\" cellpadding=\"1\"><tr><td><b>", row->index);
    write_markup(out, *shorter ? shorter : " ");
    fputs("</b></td></tr><tr><td><font point-size=\"10\">", out);
    if (!isnan(sums->total_ns))
        fprintf(out, "%s%s total, %s%s self<br/>", sign_of(sums->flags),
                text_share(sums_total(sums, time), whole_ns).text,
                sign_of(flags_of_self(sums->flags)),
                text_share(sums_self(sums, time), whole_ns).text);
    write_calls(out, sums->calls);
    fputs("</font></td></tr></table>>, ", out);
    write_fill(out, scale(sums_self(sums, time), hottest_ns));
    fputs("];\n", out);
}

static void write_arrow(FILE *out, const struct view *view, const struct arrow *arrow)
{
    const struct sums *sums = &arrow->edge.sums;
    bool timed = sums->flags & FLAG_TIMED;
    double size = scale(arrow->weight_ns, aggregate_whole_ns(view->model->whole, view->query.time));
    fprintf(out, "    f%u -> f%u [label=\" ", arrow->edge.caller->index, arrow->edge.callee->index);
    if (timed)
        fprintf(out, "%s\\l ",
                text_duration(sign_of(sums->flags), sums_total(sums, view->query.time)).text);
    else if (sums->flags & FLAG_RECURSIVE)
        fputs("recursive\\l ", out);
    write_calls(out, sums->calls);
    fprintf(out, "\\l\", penwidth=%.1f, weight=%.0f%s];\n", 0.6 + 4 * size, 1 + 20 * size,
            arrow->indirect ? ", style=dashed" : "");
}

static void write_caption(FILE *out, const struct view *view, const struct graph *graph)
{
    g_autofree char *heading = heading_with_time(view);
    fputs("    label=<<b>", out);
    write_markup(out, heading);
    fprintf(out, "</b><br/>%s of %s functions. Colour is self time; ~ is sampled",
            text_count(graph->rows->len).text, text_count(graph->run_count).text);
    if (graph->rows->len < graph->run_count)
        fputs("; dashes pass through functions that are left out", out);
    fputs(".<br/> >;\n", out);
}

/* Boxes are wide and low, so many callees of one function fit better in a column than in a row. */
static bool runs_sideways(const struct graph *graph, const struct aggregate *aggregate)
{
    g_autofree unsigned *fans = g_new0(unsigned, aggregate->rows->len);
    for (guint index = 0; index < graph->arrows->len; index++)
        if (++fans[((struct arrow *)graph->arrows->pdata[index])->edge.caller->index] > WIDEST_FAN)
            return true;
    return false;
}

static bool dot_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    const struct aggregate *aggregate = view->model->whole;
    g_auto(Graph) graph = graph_prune(view);
    fputs("digraph calls {\n"
          "    graph [fontname=Helvetica, fontsize=12, labelloc=t, pad=0.2, nodesep=0.2,\n"
          "           ranksep=0.25];\n"
          "    node [fontname=Helvetica, fontsize=11, shape=box, style=\"filled,rounded\",\n"
          "          color=\"#8a8075\", margin=\"0.06,0.02\"];\n"
          "    edge [fontname=Helvetica, fontsize=9, color=\"#8a8075\", fontcolor=\"#403a34\",\n"
          "          arrowsize=0.7];\n",
          out);
    if (runs_sideways(&graph, aggregate))
        fputs("    rankdir=LR;\n", out);
    write_caption(out, view, &graph);
    double hottest_ns = 0;
    for (guint index = 0; index < graph.rows->len; index++)
        hottest_ns = fmax(hottest_ns, sums_self(&((struct row *)graph.rows->pdata[index])->sums,
                                                view->query.time));
    g_autoptr(GPtrArray) names = labels_of_rows(view->model, aggregate);
    for (guint index = 0; index < graph.rows->len; index++) {
        const struct row *row = graph.rows->pdata[index];
        write_node(out, view, row, names->pdata[row->index], hottest_ns);
    }
    for (guint index = 0; index < graph.arrows->len; index++)
        write_arrow(out, view, graph.arrows->pdata[index]);
    fputs("}\n", out);
    return true;
}

const struct format dot_format = {
    .name = "dot",
    .extension = ".dot",
    .write = dot_write,
    .detail = DETAIL_PATHS,
    .refuses_groups = true,
};
