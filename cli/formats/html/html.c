/* One page that works offline: the files of html/, around the run's figures as JSON.
 * html/profile.js says how the figures are laid out. */
#include <math.h>

#include "cli/formats/common/fields.h"
#include "cli/formats/common/flame.h"
#include "cli/formats/common/format.h"
#include "cli/formats/common/heading.h"
#include "cli/formats/common/labels.h"
#include "cli/formats/common/metrics.h"
#include "cli/formats/terminal/page.h"

#define BARS_PER_OCTAVE 4

/* The files, one after the other, as a text that ends in a zero byte. */
#define EMBED(name, files)                                                                \
    __asm__(".pushsection .rodata\n" #name ":\n"                                          \
            ".irp file, " files "\n.incbin \"cli/formats/html/\\file\"\n.endr\n.byte 0\n" \
            ".popsection");                                                               \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(html_markup, "page.html");
EMBED(html_style, "page.css");
EMBED(html_script, "text.js, profile.js, flame.js, table.js, details.js, page.js");

/* Takes over the value. With no `<`, no name can end the element that holds the JSON. */
static void write_value(FILE *out, json_t *value)
{
    g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    json_decref(value);
    g_autofree char *text = text_replaced(dumped, "<", "\\u003c");
    fputs(text, out);
}

static void write_time(FILE *out, double ns)
{
    if (isnan(ns))
        fputs(",null", out);
    else
        text_put_number(out, ',', text_whole_ns(ns));
}

static void write_histogram(FILE *out, const struct histogram *histogram)
{
    enum { BUCKETS_PER_BAR = SELPROF_ROW_BUCKETS / BARS_PER_OCTAVE };
    fputs(",[", out);
    char separator = ' ';
    for (unsigned first = 0; histogram && first < SELPROF_ROWS * SELPROF_ROW_BUCKETS;
         first += BUCKETS_PER_BAR) {
        const struct histogram_bucket *row = histogram->rows[first / SELPROF_ROW_BUCKETS];
        double weight = 0;
        for (unsigned index = 0; row && index < BUCKETS_PER_BAR; index++)
            weight += row[first % SELPROF_ROW_BUCKETS + index].weight;
        if (!weight)
            continue;
        text_put_number(out, separator, selprof_bucket_start(first));
        text_put_number(out, ',', selprof_bucket_start(first + BUCKETS_PER_BAR));
        text_put_number(out, separator = ',', fmin(weight, 0x1p62));
    }
    putc(']', out);
}

static void write_metrics(FILE *out, const GPtrArray *names, const GArray *metrics)
{
    for (guint index = 0; index < names->len; index++) {
        struct metric_sum sum = metrics_find(metrics, names->pdata[index]);
        putc(',', out);
        write_value(out,
                    json_pack("[os]", metrics_number(metric_value(sum)), metrics_figure(sum).text));
    }
}

static void write_rows(FILE *out, const struct view *view, const struct aggregate *aggregate,
                       const unsigned *functions)
{
    g_autoptr(GPtrArray) rows = query_rows(&view->query, aggregate);
    fputs(",\"rows\":[", out);
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        fputs(index ? ",\n" : "\n", out);
        text_put_number(out, '[', functions[row->index]);
        const uint64_t counts[] = {row->sums.flags, row->sums.calls, row->unwound, row->open};
        for (unsigned each = 0; each < G_N_ELEMENTS(counts); each++)
            text_put_number(out, ',', counts[each]);
        const double times[] = {sums_total(&row->sums, view->query.time),
                                sums_self(&row->sums, view->query.time),
                                ceil(row->error_ns),
                                row->mean_ns,
                                row->min_ns,
                                row->p50_ns,
                                row->p90_ns,
                                row->p99_ns,
                                row->max_ns};
        for (unsigned each = 0; each < G_N_ELEMENTS(times); each++)
            write_time(out, times[each]);
        write_histogram(out, row->durations);
        write_metrics(out, view->model->metrics, row->sums.metrics);
        putc(']', out);
    }
    putc(']', out);
}

static void write_edges(FILE *out, const struct view *view, const struct aggregate *aggregate,
                        const unsigned *functions)
{
    fputs(",\n\"edges\":[", out);
    for (guint index = 0; index < aggregate->edges->len; index++) {
        const struct edge *edge = aggregate->edges->pdata[index];
        text_put_number(out, index ? ',' : ' ', edge->caller ? functions[edge->caller->index] : 0);
        text_put_number(out, ',', functions[edge->callee->index]);
        text_put_number(out, ',', edge->sums.flags);
        text_put_number(out, ',', edge->sums.calls);
        write_time(out, sums_total(&edge->sums, view->query.time));
    }
    putc(']', out);
}

/* A path without width could never be seen, and is left out. */
static void write_paths(FILE *out, const struct view *view, const struct aggregate *aggregate,
                        const unsigned *functions)
{
    g_autofree struct flame *flames = flame_derive(view, aggregate);
    g_autofree unsigned *numbers = g_new(unsigned, aggregate->paths->len);
    fputs(",\n\"paths\":[0,0,0,0", out);
    for (guint index = 0, count = 0; index < aggregate->paths->len; index++) {
        const struct call_path *path = aggregate->paths->pdata[index];
        if (!flames[index].width_ns)
            continue;
        numbers[index] = ++count;
        text_put_number(out, ',', path->parent ? numbers[path->parent->index] : 0);
        text_put_number(out, ',', functions[path->row->index]);
        text_put_number(out, ',', path->sums.calls);
        text_put_number(out, ',', flames[index].self_ns);
    }
    putc(']', out);
}

static void write_aggregate(FILE *out, const struct view *view, const struct aggregate *aggregate)
{
    g_autofree unsigned *functions = g_new(unsigned, aggregate->rows->len);
    for (guint index = 0; index < aggregate->rows->len; index++)
        functions[index] = view_whole_row(view, aggregate->rows->pdata[index])->index + 1;
    g_autofree char *name = aggregate->name ? label_of_group(view->model, aggregate) : NULL;
    fputs("{\"name\":", out);
    write_value(out, fields_text(name));
    fputs(",\"busy\"", out);
    text_put_number(out, ':', text_whole_ns(aggregate_whole_ns(aggregate, view->query.time)));
    write_rows(out, view, aggregate, functions);
    write_edges(out, view, aggregate, functions);
    write_paths(out, view, aggregate, functions);
    putc('}', out);
}

static json_t *describe_run(const struct view *view)
{
    json_t *flags = json_array();
    for (const struct footnote *footnote = page_footnotes; footnote->text; footnote++)
        json_array_append_new(flags, json_pack("{si ss# ss}", "bit", (int)footnote->flag, "sign",
                                               &footnote->sign, 1, "text",
                                               page_footnote_text(footnote, view->model)));
    g_autofree char *heading = heading_with_time(view);
    g_autofree char *notes = NULL;
    size_t size;
    FILE *text = open_memstream(&notes, &size);
    const struct view plain = {.model = view->model, .query = view->query};
    page_write_overhead(text, &plain);
    page_write_ending(text, &plain);
    fclose(text);
    return json_pack("{si ss so ss ss so}", "sampledSelf", FLAG_SAMPLED_SELF, "heading", heading,
                     "metrics", fields_texts(view->model->metrics), "notes", notes, "groups",
                     view->model->grouping == GROUP_BY_PROCESS ? "processes" : "threads", "flags",
                     flags);
}

static void write_functions(FILE *out, const struct aggregate *whole)
{
    json_t *functions = json_pack("[[ss]]", "all", "");
    for (guint index = 0; index < whole->rows->len; index++) {
        struct function *function = ((struct row *)whole->rows->pdata[index])->function;
        g_autofree char *name = text_printable(function_name(function));
        g_autofree char *location = label_of_location(function);
        json_array_append_new(functions, json_pack("[ss]", name, location));
    }
    write_value(out, functions);
}

static bool html_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    const struct model *model = view->model;
    fprintf(out, "%s<style>\n%s</style>\n", html_markup, html_style);
    fputs("<script id=\"figures\" type=\"application/json\">{\"run\":", out);
    write_value(out, describe_run(view));
    fputs(",\n\"functions\":", out);
    write_functions(out, model->whole);
    fputs(",\n\"aggregates\":[", out);
    write_aggregate(out, view, model->whole);
    for (guint index = 0; index < model->groups->len; index++) {
        fputs(",\n", out);
        write_aggregate(out, view, model->groups->pdata[index]);
    }
    fprintf(out, "]}</script>\n<script>\n\"use strict\";\n%s</script>\n", html_script);
    return true;
}

const struct format html_format = {
    .name = "html",
    .extension = ".html",
    .write = html_write,
    .detail = DETAIL_PATHS,
    .grouping = GROUP_BY_FIRST_THREADS,
    .holds_notes = true,
};
