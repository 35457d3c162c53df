/* One page that works offline: the files of page/, around the run's figures as JSON.
 * page/profile.js says how the figures are laid out. */
#include "cli/formats/common/format.h"
#include "cli/formats/common/heading.h"
#include "cli/formats/html/functions.h"
#include "cli/formats/html/paths.h"
#include "cli/formats/html/rows.h"
#include "cli/formats/terminal/regions.h"
#include "cli/formats/terminal/tasks.h"

/* The files, one after the other, as a text that ends in a zero byte. */
#define EMBED(name, files)                                                                     \
    __asm__(".pushsection .rodata\n" #name ":\n"                                               \
            ".irp file, " files "\n.incbin \"cli/formats/html/page/\\file\"\n.endr\n.byte 0\n" \
            ".popsection");                                                                    \
    extern const char(name)[] __attribute__((visibility("hidden")))

EMBED(html_markup, "page.html");
EMBED(html_style, "page.css");
EMBED(
    html_script,
    "elements.js, profile.js, names.js, search.js, frames.js, address.js, "
    "painter.js, caption.js, flame.js, columns.js, table.js, histogram.js, details.js, source.js, "
    "values.js, slowest.js, threads.js, page.js");

/* What --only and --top leave; empty without them. */
static char *describe_filter(const struct view *view)
{
    const struct query *query = &view->query;
    GString *text = g_string_new(NULL);
    for (size_t index = 0; query->only && index < selection_rule_count(query->only); index++)
        g_string_append_printf(text, "--only '%s' ", selection_rule_at(query->only, index)->text);
    if (query->top) {
        const char *key = query->sort == SORT_TOTAL  ? page_total_title(query->time)
                          : query->sort == SORT_SELF ? page_self_title(query->time)
                                                     : query_sort_names[query->sort];
        g_string_append_printf(text, "--top %u, by %s", query->top, key);
    }
    g_autofree char *bytes = g_strchomp(g_string_free(text, false));
    return text_printable(bytes);
}

static json_t *describe_tasks(const struct model *model)
{
    g_autoptr(GArray) lines = tasks_lines(model);
    json_t *tasks = json_array();
    for (guint index = 0; index < lines->len; index++) {
        const struct task_line *line = &g_array_index(lines, struct task_line, index);
        json_array_append_new(tasks,
                              json_pack("[sss]", line->running.text, line->share.text, line->name));
    }
    return tasks;
}

static json_t *describe_kinds(const struct writer *writer)
{
    json_t *kinds = json_array();
    for (unsigned kind = 0; kind < writer->kinds; kind++)
        json_array_append_new(kinds,
                              json_pack("{ss ss ss}", "name", time_kind_names[kind], "total",
                                        page_total_title(kind), "self", page_self_title(kind)));
    return kinds;
}

static json_t *describe_run(const struct writer *writer)
{
    const struct view *view = writer->view;
    const struct model *model = view->model;
    json_t *signs = json_object();
    for (const struct footnote *footnote = page_footnotes; footnote->text; footnote++)
        json_object_set_new(signs, (char[]){footnote->sign, '\0'},
                            json_string(page_footnote_text(footnote, model)));
    g_autofree char *heading = heading_of_run(model);
    g_autofree char *filter = describe_filter(view);
    g_autofree char *notes = NULL;
    size_t size;
    FILE *text = open_memstream(&notes, &size);
    page_write_overhead(text, view);
    page_write_ending(text, view);
    fclose(text);
    const char *group = model->grouping == GROUP_BY_PROCESS ? "process"
                        : model->firmware_count             ? "task"
                                                            : "thread";
    return json_pack("{ss ss ss sb ss ss ss so so so so so ss}", "heading", heading, "filter",
                     filter, "notes", notes, "inflated", page_is_inflated(model), "group", group,
                     "time", time_kind_names[view->query.time], "sort",
                     query_sort_names[view->query.sort], "kinds", describe_kinds(writer), "metrics",
                     fields_texts(model->metrics), "signs", signs, "layout", rows_describe(writer),
                     "tasks", describe_tasks(model), "regionsLegend", regions_legend);
}

static bool html_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    const struct model *model = view->model;
    const struct view opening = view_of_table(view);
    struct writer writer;
    writer_open(&writer, out, &opening);
    g_autoptr(GPtrArray) aggregates = g_ptr_array_new();
    g_ptr_array_add(aggregates, model->whole);
    for (guint index = 0; model->groups->len > 1 && index < model->groups->len; index++)
        g_ptr_array_add(aggregates, model->groups->pdata[index]);

    fprintf(out, "%s<style>\n%s</style>\n", html_markup, html_style);
    for (guint index = 0; index < aggregates->len; index++) {
        fprintf(out, "<script id=\"paths-%u\" type=\"application/json\">", index);
        paths_write(&writer, aggregates->pdata[index]);
        fputs("</script>\n", out);
    }
    writer_put_json(&writer, "<script id=\"figures\" type=\"application/json\">{\"run\":",
                    describe_run(&writer));
    for (guint index = 0; index < aggregates->len; index++) {
        fputs(index ? ",\n" : ",\n\"aggregates\":[", out);
        rows_write(&writer, aggregates->pdata[index]);
    }
    fputs("],\n", out);
    functions_write(&writer);
    fprintf(out, "}</script>\n<script>\n\"use strict\";\n%s</script>\n", html_script);
    writer_close(&writer);
    return true;
}

const struct format html_format = {
    .name = "html",
    .extension = ".html",
    .write = html_write,
    .detail = DETAIL_BROWSING,
    .grouping = GROUP_BY_FIRST_THREADS,
    .holds_notes = true,
};
