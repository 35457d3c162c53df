#include "cli/top/rates.h"

#include <math.h>

#include "cli/formats/common/heading.h"
#include "cli/formats/terminal/grid.h"
#include "cli/formats/terminal/waits.h"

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
    const struct view *view = page->view;
    bool is_of_window = view->query.time != TIME_WALL && !view->model->scope.under;
    g_strlcpy(figure.text + sampled,
              is_of_window ? text_share(ns, view->model->window_ns).text
                           : page_share(page, ns).text,
              sizeof figure.text - sampled);
    return figure;
}

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct row *row = item;
    enum time_kind time = page->view->query.time;
    *line = (struct grid_line){
        .function = row->function,
        .cells = {[COLUMN_RATE] = rate(row->sums.calls, page->view->model->window_ns),
                  [COLUMN_TOTAL] = share(page, row->sums.flags, sums_total(&row->sums, time)),
                  [COLUMN_SELF] =
                      share(page, flags_of_self(row->sums.flags), sums_self(&row->sums, time)),
                  [COLUMN_OPEN] = row->open ? text_count(row->open) : (struct figure){""},
                  [COLUMN_MEAN] = page_time(page, row->sums.flags, row->mean_ns),
                  [COLUMN_P50] = page_length(page, row->sums.flags, row->p50_ns),
                  [COLUMN_P99] = page_length(page, row->sums.flags, row->p99_ns),
                  [COLUMN_MAX] = page_length(page, row->sums.flags, row->max_ns)}};
}

unsigned rates_head_lines(const struct model *model)
{
    return 2 + page_is_inflated(model);
}

void rates_write(FILE *out, const struct view *view, const GPtrArray *rows, const GPtrArray *waits)
{
    const struct aggregate *whole = view->model->whole;
    g_autofree char *heading = heading_of_run(view->model);
    fprintf(out, "%s\n", heading);
    if (page_is_inflated(view->model))
        fprintf(out, "The probes take about %s of the time.%s\n",
                text_share(whole->overhead_ns, aggregate_work_ns(whole)).text,
                page_advice_on_overhead(view->model));
    struct page page = {.out = out, .view = view, .aggregate = whole};
    struct grid_column titled[COLUMNS + 1];
    memcpy(titled, columns, sizeof titled);
    titled[COLUMN_TOTAL].title = page_total_title(view->query.time);
    titled[COLUMN_SELF].title = page_self_title(view->query.time);
    struct grid grid = {titled, LOCATION_DROP_ORDER, query_sort_names[view->query.sort], fill_line};
    if (rows->len)
        grid_write(&page, &grid, rows);
    else
        page_explain_nothing(&page);
    waits_write(&page, waits);
}
