#include "cli/formats/terminal/waits.h"

#include "cli/formats/terminal/grid.h"

#define LEAST_SHARE 0.01 /* of the run's length */
#define LOCATION_DROP_ORDER 1

enum column {
    COLUMN_SELF,
    COLUMN_TOTAL,
    COLUMN_CALLS,
    COLUMN_OPEN,
    COLUMN_MEAN,
    COLUMN_MAX,
    COLUMNS
};

GPtrArray *waits_find(const struct view *view, const struct aggregate *aggregate, unsigned most)
{
    if (view->sort_is_chosen || view->time_is_chosen || !aggregate_has_running(aggregate) || !most)
        return g_ptr_array_new();
    struct query query = {
        .sort = SORT_SELF, .time = TIME_WAITING, .top = most, .only = view->query.only};
    GPtrArray *rows = query_rows(&query, aggregate);
    double least_ns = LEAST_SHARE * fmin(aggregate->elapsed_ns, aggregate->busy_ns);
    guint count = 0;
    while (count < rows->len &&
           sums_self(&((struct row *)rows->pdata[count])->sums, TIME_WAITING) > least_ns)
        count++;
    g_ptr_array_set_size(rows, count);
    return rows;
}

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct row *row = item;
    const struct sums *sums = &row->sums;
    struct figure *cells = line->cells;
    line->function = row->function;
    cells[COLUMN_SELF] = page_time(page, flags_of_self(sums->flags), sums_self(sums, TIME_WAITING));
    cells[COLUMN_TOTAL] = page_time(page, sums->flags, sums_total(sums, TIME_WAITING));
    cells[COLUMN_CALLS] = text_count(sums->calls);
    if (row->open)
        cells[COLUMN_OPEN] = text_count(row->open);
    cells[COLUMN_MEAN] = page_time(page, sums->flags, row->mean_ns);
    cells[COLUMN_MAX] = page_length(page, sums->flags, row->max_ns);
}

void waits_write(struct page *page, const GPtrArray *waits)
{
    if (!waits->len)
        return;
    const struct grid_column columns[COLUMNS + 1] = {
        [COLUMN_SELF] = {.title = page_self_title(TIME_WAITING)},
        [COLUMN_TOTAL] = {.title = page_total_title(TIME_WAITING)},
        [COLUMN_CALLS] = {.title = "calls"},
        [COLUMN_OPEN] = {"open", .drop_order = 2},
        [COLUMN_MEAN] = {"mean", .drop_order = 3},
        [COLUMN_MAX] = {"max", .drop_order = 4},
    };
    putc('\n', page->out);
    page_paragraph(page, STYLE_STRONG, "Longest waits, blocked or preempted:");
    grid_write(page, &(struct grid){columns, LOCATION_DROP_ORDER, NULL, fill_line}, waits);
}
