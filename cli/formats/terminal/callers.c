/* Each function, followed by those that call it and those that it calls. */
#include "cli/formats/common/format.h"
#include "cli/formats/terminal/outline.h"

struct neighbours {
    GSList *callers, *callees; /* struct edge */
};

static int compare_edges(const void *left_pointer, const void *right_pointer, void *query)
{
    const struct edge *left = left_pointer, *right = right_pointer;
    enum time_kind time = ((const struct query *)query)->time;
    int order =
        query_compare_figures(sums_total(&left->sums, time), sums_total(&right->sums, time));
    return order ? order : query_compare_figures(left->sums.calls, right->sums.calls);
}

/* Frees the list. */
static void write_edges(struct outline *outline, GSList *edges, bool inward)
{
    edges = g_slist_sort_with_data(edges, compare_edges, (void *)&outline->page->view->query);
    for (GSList *link = edges; link; link = link->next) {
        const struct edge *edge = link->data;
        const struct row *other = inward ? edge->caller : edge->callee;
        const char *lead = !other ? "  from no selected caller" : inward ? "  from " : "  calls ";
        outline_line(outline, &edge->sums, lead, STYLE_PLAIN, other ? other->function : NULL);
    }
    g_slist_free(edges);
}

static void write_aggregate(struct page *page)
{
    g_autoptr(GPtrArray) rows = query_rows(&page->view->query, page->aggregate);
    g_autofree struct neighbours *all = g_new0(struct neighbours, rows->len);
    g_autoptr(GHashTable) by_row = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < rows->len; index++)
        if (row_has_run(rows->pdata[index]))
            g_hash_table_insert(by_row, rows->pdata[index], &all[index]);
    if (!g_hash_table_size(by_row)) {
        page_explain_nothing(page);
        return;
    }
    for (guint index = 0; index < page->aggregate->edges->len; index++) {
        struct edge *edge = page->aggregate->edges->pdata[index];
        struct neighbours *caller = g_hash_table_lookup(by_row, edge->caller);
        struct neighbours *callee = g_hash_table_lookup(by_row, edge->callee);
        if (caller)
            caller->callees = g_slist_prepend(caller->callees, edge);
        if (callee)
            callee->callers = g_slist_prepend(callee->callers, edge);
    }

    struct outline outline = outline_begin(page);
    for (guint index = 0, written = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        if (!row_has_run(row))
            continue;
        if (written++)
            putc('\n', page->out);
        outline_line(&outline, &row->sums, "", STYLE_STRONG, row->function);
        write_edges(&outline, all[index].callers, true);
        write_edges(&outline, all[index].callees, false);
    }
    outline_end(&outline);
}

static bool callers_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    page_write(out, view, NULL, write_aggregate);
    return true;
}

const struct format callers_format = {
    .name = "callers",
    .write = callers_write,
    .holds_notes = true,
};
