/* A line for each function. */
#include "cli/formats/common/balance.h"
#include "cli/formats/common/grid.h"
#include "cli/formats/common/metrics.h"
#include "cli/formats/format.h"

#define MOST_IDLE_ROWS 10 /* more functions that were never called are only counted */
#define PLACE_GIVES_WAY 4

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
    COLUMN_SIGNS = COLUMN_METRICS + METRICS_MOST_COLUMNS,
    COLUMNS
};

/* Those that can be sorted by bear the names of view_sort_names. */
static const struct grid_column columns[COLUMNS + 1] = {
    [COLUMN_TOTAL] = {.title = "total"},
    [COLUMN_ERROR] = {"error", .gives_way = GRID_LAST_RESORT},
    [COLUMN_SHARE] = {.title = "%"},
    [COLUMN_SELF] = {.title = "self"},
    [COLUMN_CALLS] = {.title = "calls"},
    [COLUMN_UNWOUND] = {"unwound", .gives_way = 7},
    [COLUMN_OPEN] = {"open", .gives_way = 6},
    [COLUMN_MEAN] = {"mean", .gives_way = 5},
    [COLUMN_P50] = {"p50", .gives_way = 1},
    [COLUMN_P90] = {.title = "p90"},
    [COLUMN_P99] = {"p99", .gives_way = 3},
    [COLUMN_MAX] = {"max", .gives_way = 2},
    [COLUMN_SIGNS] = {.title = ""},
};

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct row *row = item;
    const struct sums *sums = &row->sums;
    struct figure *cells = line->cells;
    line->function = row->function;
    cells[COLUMN_TOTAL] = page_time(page, sums->marks, sums->total_ns);
    cells[COLUMN_ERROR] = text_duration("", row->error_ns);
    cells[COLUMN_SHARE] = text_share(sums->total_ns, page->scope->busy_ns);
    cells[COLUMN_SELF] = page_time(page, marks_of_self(sums->marks), sums->self_ns);
    cells[COLUMN_CALLS] = text_count(sums->calls);
    if (row->unwound)
        cells[COLUMN_UNWOUND] = text_count(row->unwound);
    if (row->open)
        cells[COLUMN_OPEN] = text_count(row->open);
    cells[COLUMN_MEAN] = page_time(page, sums->marks, row->mean_ns);
    cells[COLUMN_P50] = page_length(page, sums->marks, row->p50_ns);
    if (page->view->sort == SORT_P90)
        cells[COLUMN_P90] = page_length(page, sums->marks, row->p90_ns);
    cells[COLUMN_P99] = page_length(page, sums->marks, row->p99_ns);
    cells[COLUMN_MAX] = page_length(page, sums->marks, row->max_ns);
    const GPtrArray *metrics = page->view->model->metrics;
    for (guint index = 0; index < MIN(metrics->len, METRICS_MOST_COLUMNS); index++)
        cells[COLUMN_METRICS + index] =
            metrics_figure(metrics_find(sums->metrics, metrics->pdata[index]));
    cells[COLUMN_SIGNS] = page_signs(page, sums->marks);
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
    if (idle <= MOST_IDLE_ROWS || page->view->only || page->view->top)
        return 0;
    for (guint index = 0; index < rows->len; index++)
        if (row_has_run(rows->pdata[index]))
            rows->pdata[kept++] = rows->pdata[index];
    g_ptr_array_set_size(rows, kept);
    return idle;
}

static void write_scope(struct page *page)
{
    g_autoptr(GPtrArray) rows = view_rows(page->view, page->scope);
    unsigned idle = drop_idle_rows(page, rows);
    struct grid_column titled[COLUMNS + 1];
    memcpy(titled, columns, sizeof titled);
    for (unsigned column = COLUMN_METRICS; column < COLUMN_SIGNS; column++)
        titled[column].title = "";
    metrics_title_columns(&titled[COLUMN_METRICS], page->view->model->metrics, "");
    struct grid grid = {titled, PLACE_GIVES_WAY, view_sort_names[page->view->sort], fill_line};
    if (rows->len)
        grid_write(page, &grid, rows);
    else
        page_explain_nothing(page);
    if (idle)
        page_paragraph(page, STYLE_FAINT, "and %s functions %s; --only '*' lists them",
                       text_count(idle).text,
                       page->view->model->window_ns ? "not called in this window" : "never called");
    else if (!page->view->only && rows->len < page->scope->rows->len)
        page_paragraph(page, STYLE_FAINT, "and %s more",
                       text_count(page->scope->rows->len - rows->len).text);
}

bool table_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    page_write(out, view, balance_write_tables, write_scope);
    return true;
}
