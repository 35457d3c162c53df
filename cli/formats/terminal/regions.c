#include "cli/formats/terminal/regions.h"

#define LOCATION_DROP_ORDER 1
#define NOTABLE_IMBALANCE 0.1

enum column {
    COLUMN_ELAPSED,
    COLUMN_RUNS,
    COLUMN_THREADS,
    COLUMN_WORK,
    COLUMN_WAIT,
    COLUMN_MIN,
    COLUMN_MAX,
    COLUMN_MAX_AT,
    COLUMN_IMBALANCE,
    COLUMNS
};

static const struct grid_column columns[COLUMNS + 1] = {
    [COLUMN_ELAPSED] = {.title = "elapsed"},
    [COLUMN_RUNS] = {"runs", .drop_order = 5},
    [COLUMN_THREADS] = {"threads", .drop_order = 6},
    [COLUMN_WORK] = {.title = "work"},
    [COLUMN_WAIT] = {.title = "wait"},
    [COLUMN_MIN] = {"min", .drop_order = 2},
    [COLUMN_MAX] = {"max", .drop_order = 4},
    [COLUMN_MAX_AT] = {"thread", .drop_order = 3},
    [COLUMN_IMBALANCE] = {.title = "imbalance"},
};

static void fill_line(struct page *page, const void *item, struct grid_line *line)
{
    const struct row *row = item;
    const struct team *team = row->team;
    struct figure *cells = line->cells;
    line->function = row->function;
    cells[COLUMN_ELAPSED] = page_time(page, row->sums.flags, team->elapsed_ns);
    cells[COLUMN_RUNS] = text_count(team->runs);
    g_snprintf(cells[COLUMN_THREADS].text, sizeof(struct figure), "%.4g", team_size(team));
    cells[COLUMN_WORK] = page_time(page, row->sums.flags, team->work_ns / team_size(team));
    cells[COLUMN_WAIT] = page_time(page, row->sums.flags, team_wait_ns(team) / team_size(team));
    cells[COLUMN_MIN] = page_time(page, row->sums.flags, team->min_work_ns);
    cells[COLUMN_MAX] = page_time(page, row->sums.flags, team->max_work_ns);
    g_snprintf(cells[COLUMN_MAX_AT].text, sizeof(struct figure), "%u", team->max_tid);
    cells[COLUMN_IMBALANCE] = text_share(team_imbalance(team), 1);
    line->styles[COLUMN_MAX_AT] = STYLE_FAINT;
    if (team_imbalance(team) >= NOTABLE_IMBALANCE)
        line->styles[COLUMN_IMBALANCE] = STYLE_WARM;
}

static int compare_elapsed(const void *left, const void *right)
{
    const struct row *one = *(const struct row *const *)left;
    const struct row *other = *(const struct row *const *)right;
    return query_compare_figures(one->team->elapsed_ns, other->team->elapsed_ns);
}

const struct grid regions_grid = {columns, LOCATION_DROP_ORDER, NULL, fill_line};

const char regions_legend[] =
    "Wait is at barriers. Imbalance is how far the most work lies above the mean.";

GPtrArray *regions_find(const struct page *page)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint index = 0; index < page->aggregate->rows->len; index++) {
        struct row *row = page->aggregate->rows->pdata[index];
        if (row->team && query_includes(&page->view->query, row->function))
            g_ptr_array_add(rows, row);
    }
    g_ptr_array_sort(rows, compare_elapsed);
    return rows;
}

void regions_write(struct page *page, unsigned most)
{
    g_autoptr(GPtrArray) rows = regions_find(page);
    if (!rows->len)
        return;
    if (most && most < rows->len)
        g_ptr_array_set_size(rows, most);
    putc('\n', page->out);
    page_paragraph(page, STYLE_STRONG, "Parallel regions, for each thread:");
    grid_write(page, &regions_grid, rows);
    page_paragraph(page, STYLE_FAINT, "%s", regions_legend);
}
