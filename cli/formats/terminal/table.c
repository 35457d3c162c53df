/* A line for each function. */
#include "cli/formats/common/format.h"
#include "cli/formats/common/metrics.h"
#include "cli/formats/terminal/balance.h"
#include "cli/formats/terminal/grid.h"

#define MOST_IDLE_ROWS 10 /* more functions that were never called are only counted */
#define LOCATION_DROP_ORDER 4

enum column {
    COLUMN_TOTAL,
    COLUMN_ERROR,
    COLUMN_SHARE,
    COLUMN_SELF,
    COLUMN_CALLS,
    COLUMN_UNWOUND,
    COLUMN_OPEN,
    COLUMN_MEAN,
    COLUMN_P50,
    COLUMN_P90,
    COLUMN_P99,
    COLUMN_MAX,
    COLUMN_METRICS,
    COLUMN_SIGNS = COLUMN_METRICS + GRID_MOST_METRICS,
    COLUMNS
};

/* Those that can be sorted by bear the names of query_sort_names. */
static const struct grid_column columns[COLUMNS + 1] = {
    [COLUMN_TOTAL] = {.title = "total"},
    [COLUMN_ERROR] = {"error", .drop_order = GRID_LAST_RESORT},
    [COLUMN_SHARE] = {.title = "%"},
    [COLUMN_SELF] = {.title = "self"},
    [COLUMN_CALLS] = {.title = "calls"},
    [COLUMN_UNWOUND] = {"unwound", .drop_order = 7},
    [COLUMN_OPEN] = {"open", .drop_order = 6},
    [COLUMN_MEAN] = {"mean", .drop_order = 5},
    [COLUMN_P50] = {"p50", .drop_order = 1},
    [COLUMN_P90] = {.title = "p90"},
    [COLUMN_P99] = {"p99", .drop_order = 3},
    [COLUMN_MAX] = {"max", .drop_order = 2},
    [COLUMN_SIGNS] = {.title = ""},
};

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct row *row = item;
    const struct sums *sums = &row->sums;
    struct figure *cells = line->cells;
    line->function = row->function;
    cells[COLUMN_TOTAL] = page_time(page, sums->flags, sums->total_ns);
    cells[COLUMN_ERROR] = text_duration("", row->error_ns);
    cells[COLUMN_SHARE] = text_share(sums->total_ns, page->aggregate->busy_ns);
    cells[COLUMN_SELF] = page_time(page, flags_of_self(sums->flags), sums->self_ns);
    cells[COLUMN_CALLS] = text_count(sums->calls);
    if (row->unwound)
        cells[COLUMN_UNWOUND] = text_count(row->unwound);
    if (row->open)
        cells[COLUMN_OPEN] = text_count(row->open);
    cells[COLUMN_MEAN] = page_time(page, sums->flags, row->mean_ns);
    cells[COLUMN_P50] = page_length(page, sums->flags, row->p50_ns);
    if (page->view->query.sort == SORT_P90)
        cells[COLUMN_P90] = page_length(page, sums->flags, row->p90_ns);
    cells[COLUMN_P99] = page_length(page, sums->flags, row->p99_ns);
    cells[COLUMN_MAX] = page_length(page, sums->flags, row->max_ns);
    const GPtrArray *metrics = page->view->model->metrics;
    for (guint index = 0; index < MIN(metrics->len, GRID_MOST_METRICS); index++)
        cells[COLUMN_METRICS + index] =
            metrics_figure(metrics_find(sums->metrics, metrics->pdata[index]));
    cells[COLUMN_SIGNS] = page_signs(page, sums->flags);
    line->styles[COLUMN_ERROR] = STYLE_FAINT;
    line->styles[COLUMN_SHARE] = page_heat(page, sums->total_ns);
    line->styles[COLUMN_SELF] = page_heat(page, sums->self_ns);
}

/* Returns how many rows it removed. */
static unsigned drop_idle_rows(const struct page *page, GPtrArray *rows)
{
    unsigned idle = 0, kept = 0;
    for (guint index = 0; index < rows->len; index++)
        idle += !row_has_run(rows->pdata[index]);
    if (idle <= MOST_IDLE_ROWS || page->view->query.only || page->view->query.top)
        return 0;
    for (guint index = 0; index < rows->len; index++)
        if (row_has_run(rows->pdata[index]))
            rows->pdata[kept++] = rows->pdata[index];
    g_ptr_array_set_size(rows, kept);
    return idle;
}

static void write_aggregate(struct page *page)
{
    g_autoptr(GPtrArray) rows = query_rows(&page->view->query, page->aggregate);
    unsigned idle = drop_idle_rows(page, rows);
    struct grid_column titled[COLUMNS + 1];
    memcpy(titled, columns, sizeof titled);
    for (unsigned column = COLUMN_METRICS; column < COLUMN_SIGNS; column++)
        titled[column].title = "";
    grid_add_metrics(&titled[COLUMN_METRICS], page->view->model->metrics, "");
    struct grid grid = {titled, LOCATION_DROP_ORDER, query_sort_names[page->view->query.sort],
                        fill_line};
    if (rows->len)
        grid_write(page, &grid, rows);
    else
        page_explain_nothing(page);
    if (idle)
        page_paragraph(page, STYLE_FAINT, "and %s functions %s; --only '*' lists them",
                       text_count(idle).text,
                       page->view->model->window_ns ? "not called in this window" : "never called");
    else if (!page->view->query.only && rows->len < page->aggregate->rows->len)
        page_paragraph(page, STYLE_FAINT, "and %s more",
                       text_count(page->aggregate->rows->len - rows->len).text);
}

static bool table_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    page_write(out, view, balance_write_tables, write_aggregate);
    return true;
}

const struct format table_format = {
    .name = "table",
    .extension = ".txt",
    .write = table_write,
    .detail = DETAIL_SUMMARY,
    .holds_notes = true,
};
