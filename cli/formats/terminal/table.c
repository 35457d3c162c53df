/* A line for each function. */
#include "cli/formats/common/format.h"
#include "cli/formats/common/metrics.h"
#include "cli/formats/terminal/balance.h"
#include "cli/formats/terminal/cells.h"
#include "cli/formats/terminal/grid.h"
#include "cli/formats/terminal/regions.h"
#include "cli/formats/terminal/tasks.h"
#include "cli/formats/terminal/waits.h"
#include "cli/model/values.h"

#define MOST_IDLE_ROWS 10 /* more functions that were never called are only counted */
#define FIRST_ROWS 15     /* that come before the waits in a long list */
#define FEWEST_ROWS 5     /* however low the terminal is */
#define MOST_WAITS 5
#define FIRST_VALUES 10 /* of each function, on a terminal */
#define LOCATION_DROP_ORDER 4

enum column {
    COLUMN_LEADING_SELF,
    COLUMN_LEADING_ERROR,
    COLUMN_LEADING_SHARE,
    COLUMN_TOTAL,
    COLUMN_ERROR,
    COLUMN_SHARE,
    COLUMN_SELF,
    COLUMN_CALLS,
    COLUMN_UNWOUND,
    COLUMN_OPEN,
    COLUMN_MEAN,
    COLUMN_STDDEV,
    COLUMN_P50,
    COLUMN_P90,
    COLUMN_P99,
    COLUMN_MAX,
    COLUMN_MAX_RUNNING,
    COLUMN_METRICS,
    COLUMN_SIGNS = COLUMN_METRICS + GRID_MOST_METRICS,
    COLUMNS
};

G_STATIC_ASSERT(COLUMNS < GRID_MOST_COLUMNS);

/* Those that can be sorted by bear the names of query_sort_names. */
static const struct grid_column columns[COLUMNS + 1] = {
    [COLUMN_LEADING_SELF] = {.title = "self"},
    [COLUMN_LEADING_ERROR] = {"error", .drop_order = GRID_LAST_RESORT},
    [COLUMN_LEADING_SHARE] = {.title = "%"},
    [COLUMN_TOTAL] = {.title = "total"},
    [COLUMN_ERROR] = {"error", .drop_order = GRID_LAST_RESORT},
    [COLUMN_SHARE] = {.title = "%"},
    [COLUMN_SELF] = {.title = "self"},
    [COLUMN_CALLS] = {.title = "calls"},
    [COLUMN_UNWOUND] = {"unwound", .drop_order = 7},
    [COLUMN_OPEN] = {"open", .drop_order = 6},
    [COLUMN_MEAN] = {"mean", .drop_order = 5},
    [COLUMN_STDDEV] = {.title = "stddev"},
    [COLUMN_P50] = {"p50", .drop_order = 1},
    [COLUMN_P90] = {.title = "p90"},
    [COLUMN_P99] = {"p99", .drop_order = 3},
    [COLUMN_MAX] = {"max", .drop_order = 2},
    [COLUMN_MAX_RUNNING] = {"max run", .drop_order = 8},
    [COLUMN_SIGNS] = {.title = ""},
};

/* A first screen leads with the self time, and its error and share are of that. */
static void fill_times(struct page *page, const struct row *row, struct grid_line *line)
{
    const struct sums *sums = &row->sums;
    double total_ns = sums_total(sums, page->view->query.time);
    double self_ns = sums_self(sums, page->view->query.time);
    bool leads = !page->view->sort_is_chosen;
    enum column self = leads ? COLUMN_LEADING_SELF : COLUMN_SELF;
    enum column error = leads ? COLUMN_LEADING_ERROR : COLUMN_ERROR;
    enum column share = leads ? COLUMN_LEADING_SHARE : COLUMN_SHARE;
    line->cells[COLUMN_TOTAL] = cell_of_row(page, row, CELL_TOTAL);
    line->cells[self] = cell_of_row(page, row, CELL_SELF);
    line->cells[error] = cell_of_row(page, row, leads ? CELL_SELF_ERROR : CELL_TOTAL_ERROR);
    line->styles[error] = STYLE_FAINT;
    line->cells[share] = cell_of_row(page, row, leads ? CELL_SELF_SHARE : CELL_TOTAL_SHARE);
    line->styles[self] = page_heat(page, self_ns);
    line->styles[share] = page_heat(page, leads ? self_ns : total_ns);
}

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct row *row = item;
    const struct sums *sums = &row->sums;
    struct figure *cells = line->cells;
    line->function = row->function;
    fill_times(page, row, line);
    cells[COLUMN_CALLS] = cell_of_row(page, row, CELL_CALLS);
    cells[COLUMN_UNWOUND] = cell_of_row(page, row, CELL_UNWOUND);
    cells[COLUMN_OPEN] = cell_of_row(page, row, CELL_OPEN);
    cells[COLUMN_MEAN] = cell_of_row(page, row, CELL_MEAN);
    if (page->view->query.sort == SORT_STDDEV)
        cells[COLUMN_STDDEV] = cell_of_row(page, row, CELL_STDDEV);
    cells[COLUMN_P50] = cell_of_row(page, row, CELL_P50);
    if (page->view->query.sort == SORT_P90)
        cells[COLUMN_P90] = cell_of_row(page, row, CELL_P90);
    cells[COLUMN_P99] = cell_of_row(page, row, CELL_P99);
    cells[COLUMN_MAX] = cell_of_row(page, row, CELL_MAX);
    cells[COLUMN_MAX_RUNNING] = cell_of_row(page, row, CELL_MAX_RUNNING);
    const GPtrArray *metrics = page->view->model->metrics;
    for (guint index = 0; index < MIN(metrics->len, GRID_MOST_METRICS); index++)
        cells[COLUMN_METRICS + index] =
            metrics_figure(metrics_find(sums->metrics, metrics->pdata[index]));
    cells[COLUMN_SIGNS] = cell_of_row(page, row, CELL_SIGNS);
}

static unsigned count_rows_that_ran(const struct aggregate *aggregate)
{
    unsigned count = 0;
    for (guint index = 0; index < aggregate->rows->len; index++)
        count += row_has_run(aggregate->rows->pdata[index]);
    return count;
}

/* Returns how many functions are hidden because they were never called. */
static unsigned drop_idle_rows(const struct page *page, GPtrArray *rows)
{
    const struct view *view = page->view;
    unsigned idle = page->aggregate->rows->len - count_rows_that_ran(page->aggregate), kept = 0;
    if (idle <= MOST_IDLE_ROWS || view->query.only || (view->query.top && !view->fits_screen))
        return 0;
    for (guint index = 0; index < rows->len; index++)
        if (row_has_run(rows->pdata[index]))
            rows->pdata[kept++] = rows->pdata[index];
    g_ptr_array_set_size(rows, kept);
    return idle;
}

static void write_rows(struct page *page, const GPtrArray *rows)
{
    const struct query *query = &page->view->query;
    struct grid_column titled[COLUMNS + 1];
    memcpy(titled, columns, sizeof titled);
    titled[COLUMN_TOTAL].title = page_total_title(query->time);
    titled[COLUMN_SELF].title = titled[COLUMN_LEADING_SELF].title = page_self_title(query->time);
    for (unsigned column = COLUMN_METRICS; column < COLUMN_SIGNS; column++)
        titled[column].title = "";
    grid_add_metrics(&titled[COLUMN_METRICS], page->view->model->metrics, "");
    struct grid grid = {titled, LOCATION_DROP_ORDER, query_sort_names[query->sort], fill_line};
    grid_write(page, &grid, rows);
}

static void write_values(struct page *page, const struct row *owner)
{
    const struct view *asked = page->view;
    struct view view = *asked;
    view.query = (struct query){.sort = asked->sort_is_chosen ? asked->query.sort : SORT_TOTAL};
    view.sort_is_chosen = true;
    g_autoptr(GPtrArray) rows = values_rows(owner, &view.query);
    unsigned count = rows->len;
    if (!count)
        return;
    unsigned most = asked->fits_screen && asked->width ? FIRST_VALUES
                    : asked->fits_screen               ? 0
                                                       : asked->query.top;
    if (most)
        g_ptr_array_set_size(rows, MIN(count, most));
    page->view = &view;
    putc('\n', page->out);
    g_autofree char *name = page_name(page, owner->function, view.width / 2);
    page_paragraph(page, STYLE_STRONG, "%s by %s:", name, owner->function->by);
    page->shows_values = true;
    write_rows(page, rows);
    page->shows_values = false;
    if (rows->len < count)
        page_paragraph(page, STYLE_FAINT, "and %u more%s", count - rows->len,
                       asked->fits_screen ? "; --only or a pipe lists them" : "");
    page->view = asked;
}

/* Breaks a long list for the waits, so that its first screen has both. */
static void write_waits_early(struct page *page, GPtrArray *rows, GPtrArray *waits)
{
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    for (guint index = 0; index < FIRST_ROWS; index++)
        g_ptr_array_add(first, rows->pdata[index]);
    g_ptr_array_remove_range(rows, 0, FIRST_ROWS);
    write_rows(page, first);
    waits_write(page, waits);
    g_ptr_array_set_size(waits, 0);
    putc('\n', page->out);
    page_paragraph(page, STYLE_STRONG, "The other functions:");
}

static void write_tables(struct page *page)
{
    const struct view *view = page->view;
    g_autoptr(GPtrArray) rows = query_rows(&view->query, page->aggregate);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    for (guint index = 0; index < rows->len; index++)
        if (((struct row *)rows->pdata[index])->values)
            g_ptr_array_add(owners, rows->pdata[index]);
    unsigned idle = drop_idle_rows(page, rows);
    unsigned left_out = view->query.only ? 0 : page->aggregate->rows->len - rows->len;
    /* On a low terminal, the waits give way as the other rows do. */
    unsigned most_waits = view->height ? MIN(MOST_WAITS, (view->query.top + 1) / 2) : MOST_WAITS;
    g_autoptr(GPtrArray) waits = waits_find(view, page->aggregate, most_waits);
    if (waits->len && !view->query.top && rows->len > 2 * FIRST_ROWS)
        write_waits_early(page, rows, waits);
    if (rows->len)
        write_rows(page, rows);
    else
        page_explain_nothing(page);
    if (idle && idle == left_out)
        page_paragraph(page, STYLE_FAINT, "and %s functions %s; --only '*' lists them",
                       text_count(idle).text,
                       view->model->window_ns ? "not called in this window" : "never called");
    else if (left_out)
        page_paragraph(page, STYLE_FAINT, "and %s more%s", text_count(left_out).text,
                       view->height ? "; `selprof report` lists all with --top or in a pipe" : "");
    waits_write(page, waits);
    regions_write(page, view->height ? most_waits : view->query.top);
    for (guint index = 0; index < owners->len; index++)
        write_values(page, owners->pdata[index]);
}

static void write_aggregate(struct page *page)
{
    const struct view *asked = page->view, table = view_of_table(asked);
    page->view = &table;
    write_tables(page);
    page->view = asked;
}

static void write_summary(struct page *page)
{
    balance_write_tables(page);
    tasks_write(page);
}

static unsigned count_lines(const struct view *view)
{
    g_autofree char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    page_write(out, view, tasks_write, write_aggregate);
    fclose(out);
    unsigned count = 0;
    for (size_t index = 0; index < size; index++)
        count += text[index] == '\n';
    return count;
}

/* The footnotes depend on the rows, so only writing the page tells its length. One line is left for
 * the shell's prompt. */
static void fit_to_screen(struct view *view)
{
    unsigned ran = count_rows_that_ran(view->model->whole);
    unsigned height = view->height;
    view->height = 0;
    if (view->sort_is_chosen || !height || (ran < height && count_lines(view) < height))
        return;
    view->height = height;
    view->query.top = MAX(MIN(ran, view->query.top ? view->query.top : height), 1);
    for (unsigned lines; view->query.top > FEWEST_ROWS && (lines = count_lines(view)) >= height;)
        view->query.top -= CLAMP((lines - height) / 2, 1, view->query.top - FEWEST_ROWS);
}

static bool table_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    struct view fitted = *view;
    fit_to_screen(&fitted);
    page_write(out, &fitted, write_summary, write_aggregate);
    return true;
}

const struct format table_format = {
    .name = "table",
    .extension = ".txt",
    .write = table_write,
    .detail = DETAIL_SUMMARY,
    .holds_notes = true,
};
