#include "cli/top/rates.h"

#include <math.h>

#include "cli/formats/common/heading.h"
#include "cli/formats/terminal/grid.h"

#define LOCATION_DROP_ORDER 1
#define NS_PER_S 1e9

enum column {
    COLUMN_RATE,
    COLUMN_TOTAL,
    COLUMN_SELF,
    COLUMN_OPEN,
    COLUMN_MEAN,
    COLUMN_P50,
    COLUMN_P99,
    COLUMN_MAX,
    COLUMNS
};

static const struct grid_column columns[COLUMNS + 1] = {
    [COLUMN_RATE] = {"calls/s", 0, 9}, [COLUMN_TOTAL] = {"total", 0, 6},
    [COLUMN_SELF] = {"self", 0, 6},    [COLUMN_OPEN] = {"open", 3, 4},
    [COLUMN_MEAN] = {"mean", 5, 7},    [COLUMN_P50] = {"p50", 4, 7},
    [COLUMN_P99] = {"p99", 6, 7},      [COLUMN_MAX] = {"max", 2, 7},
};

static struct figure rate(uint64_t calls, double window_ns)
{
    double per_second = calls * NS_PER_S / window_ns;
    struct figure figure = text_count(llround(per_second));
    if (calls && per_second < 9.95)
        snprintf(figure.text, sizeof figure.text, "%.1f", per_second);
    return figure;
}

static struct figure share(const struct page *page, unsigned flags, double ns)
{
    struct figure figure = {"~"};
    bool sampled = flags & FLAG_SAMPLED;
    g_strlcpy(figure.text + sampled, text_share(ns, page->aggregate->busy_ns).text,
              sizeof figure.text - sampled);
    return figure;
}

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct row *row = item;
    *line = (struct grid_line){
        .function = row->function,
        .cells = {[COLUMN_RATE] = rate(row->sums.calls, page->view->model->window_ns),
                  [COLUMN_TOTAL] = share(page, row->sums.flags, row->sums.total_ns),
                  [COLUMN_SELF] = share(page, flags_of_self(row->sums.flags), row->sums.self_ns),
                  [COLUMN_OPEN] = row->open ? text_count(row->open) : (struct figure){""},
                  [COLUMN_MEAN] = page_time(page, row->sums.flags, row->mean_ns),
                  [COLUMN_P50] = page_length(page, row->sums.flags, row->p50_ns),
                  [COLUMN_P99] = page_length(page, row->sums.flags, row->p99_ns),
                  [COLUMN_MAX] = page_length(page, row->sums.flags, row->max_ns)}};
}

void rates_write(FILE *out, const struct view *view, const GPtrArray *rows)
{
    g_autofree char *heading = heading_of_run(view->model);
    fprintf(out, "%s\n", heading);
    struct page page = {.out = out, .view = view, .aggregate = view->model->whole};
    struct grid grid = {columns, LOCATION_DROP_ORDER, query_sort_names[view->query.sort],
                        fill_line};
    if (rows->len)
        grid_write(&page, &grid, rows);
    else
        page_explain_nothing(&page);
}
