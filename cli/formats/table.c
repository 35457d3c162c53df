/* A line for each function, with as many columns as the terminal has room for. */
#include "cli/formats/format.h"
#include "cli/formats/page.h"

#define GAP 2
#define MOST_IDLE_ROWS 10  /* more functions that were never called are only counted */
#define GOOD_NAME_WIDTH 44 /* columns give way to names up to this width */
#define LEAST_NAME_WIDTH 16
#define WIDEST_PADDED_NAME 60 /* without a terminal, longer names push their place aside */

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
    COLUMN_SIGNS,
    FIGURE_COLUMNS,
    COLUMN_PLACE = FIGURE_COLUMNS,
    COLUMNS
};

/* Those that can be sorted by bear the names of view_sort_names. */
static const char *const titles[COLUMNS] = {"total",   "error", "%",    "self", "calls",
                                            "unwound", "open",  "mean", "p50",  "p90",
                                            "p99",     "max",   "",     ""};

/* In the order in which they give way. */
static const enum column optional_columns[] = {
    COLUMN_P50, COLUMN_MAX, COLUMN_P99, COLUMN_PLACE, COLUMN_MEAN, COLUMN_OPEN, COLUMN_UNWOUND};

struct layout {
    unsigned widths[COLUMNS]; /* 0 for a column that is left out */
    unsigned name_width;
};

static struct figure count_if_any(uint64_t count)
{
    return count ? text_count(count) : (struct figure){""};
}

static void fill_cells(struct page *page, const struct row *row, struct figure *cells)
{
    const struct sums *sums = &row->sums;
    cells[COLUMN_TOTAL] = page_time(page, sums->marks, sums->total_ns);
    cells[COLUMN_ERROR] = text_duration("", row->error_ns);
    cells[COLUMN_SHARE] = text_share(sums->total_ns, page->scope->busy_ns);
    cells[COLUMN_SELF] = page_time(page, sums->marks, sums->self_ns);
    cells[COLUMN_CALLS] = text_count(sums->calls);
    cells[COLUMN_UNWOUND] = count_if_any(row->unwound);
    cells[COLUMN_OPEN] = count_if_any(row->open);
    cells[COLUMN_MEAN] = page_time(page, sums->marks, row->mean_ns);
    cells[COLUMN_P50] = text_duration("", row->p50_ns);
    cells[COLUMN_P90] = text_duration("", row->p90_ns);
    cells[COLUMN_P99] = text_duration("", row->p99_ns);
    cells[COLUMN_MAX] = text_duration("", row->max_ns);
    cells[COLUMN_SIGNS] = page_signs(page, sums->marks);
}

static bool is_sorted_by(const struct page *page, enum column column)
{
    return g_str_equal(titles[column], view_sort_names[page->view->sort]);
}

/* A column in which no row has a figure gets no width. */
static struct layout measure(struct page *page, const GPtrArray *rows)
{
    struct layout layout = {.name_width = strlen("function")};
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        struct figure cells[FIGURE_COLUMNS];
        fill_cells(page, row, cells);
        for (enum column column = 0; column < FIGURE_COLUMNS; column++) {
            const char *cell = cells[column].text;
            if (*cell && !g_str_equal(cell, "-"))
                layout.widths[column] =
                    MAX(layout.widths[column], MAX(strlen(cell), strlen(titles[column])));
        }
        g_autofree char *name = page_name(page, row->function, 0);
        g_autofree char *place = page_place(row->function);
        layout.name_width = MAX(layout.name_width, text_width(name));
        layout.widths[COLUMN_PLACE] = MAX(layout.widths[COLUMN_PLACE], text_width(place));
    }
    if (!is_sorted_by(page, COLUMN_P90))
        layout.widths[COLUMN_P90] = 0;
    return layout;
}

static int room_for_names(const struct page *page, const struct layout *layout)
{
    int room = page->view->width;
    for (enum column column = 0; column < COLUMNS; column++)
        if (layout->widths[column])
            room -= layout->widths[column] + GAP;
    return room;
}

static void fit(const struct page *page, struct layout *layout)
{
    if (!page->view->width) {
        layout->name_width = MIN(layout->name_width, WIDEST_PADDED_NAME);
        return;
    }
    int wanted = MIN(layout->name_width, MIN(GOOD_NAME_WIDTH, page->view->width * 3 / 8));
    for (unsigned index = 0; index < G_N_ELEMENTS(optional_columns); index++)
        if (room_for_names(page, layout) < wanted && !is_sorted_by(page, optional_columns[index]))
            layout->widths[optional_columns[index]] = 0;
    if (room_for_names(page, layout) < LEAST_NAME_WIDTH && !is_sorted_by(page, COLUMN_ERROR))
        layout->widths[COLUMN_ERROR] = 0;
    unsigned room = MAX(room_for_names(page, layout), LEAST_NAME_WIDTH);
    layout->name_width = MIN(layout->name_width, room);
}

static void write_cell(const struct page *page, const struct layout *layout, enum column column,
                       enum style style, const char *text)
{
    if (layout->widths[column]) {
        page_put(page, style, layout->widths[column], text);
        page_put(page, STYLE_PLAIN, GAP, "");
    }
}

static void write_row(struct page *page, const struct layout *layout, const struct row *row)
{
    struct figure cells[FIGURE_COLUMNS];
    fill_cells(page, row, cells);
    enum style styles[FIGURE_COLUMNS] = {[COLUMN_ERROR] = STYLE_FAINT,
                                         [COLUMN_SHARE] = page_heat(page, row->sums.total_ns),
                                         [COLUMN_SELF] = page_heat(page, row->sums.self_ns)};
    for (enum column column = 0; column < FIGURE_COLUMNS; column++)
        write_cell(page, layout, column, styles[column], cells[column].text);

    g_autofree char *name =
        page_name(page, row->function, page->view->width ? layout->name_width : 0);
    if (layout->widths[COLUMN_PLACE]) {
        g_autofree char *place = page_place(row->function);
        page_put(page, STYLE_PLAIN, -(int)layout->name_width, name);
        page_put(page, STYLE_PLAIN, GAP, "");
        page_put(page, STYLE_FAINT, 0, place);
    } else {
        fputs(name, page->out);
    }
    putc('\n', page->out);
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
    if (!rows->len) {
        page_explain_nothing(page);
    } else {
        struct layout layout = measure(page, rows);
        fit(page, &layout);
        for (enum column column = 0; column < FIGURE_COLUMNS; column++)
            write_cell(page, &layout, column, STYLE_STRONG, titles[column]);
        page_paragraph(page, STYLE_STRONG, "function");
        for (guint index = 0; index < rows->len; index++)
            write_row(page, &layout, rows->pdata[index]);
    }
    if (idle)
        page_paragraph(page, STYLE_FAINT, "and %s functions never called; --only '*' lists them",
                       text_count(idle).text);
    else if (!page->view->only && rows->len < page->scope->rows->len)
        page_paragraph(page, STYLE_FAINT, "and %s more",
                       text_count(page->scope->rows->len - rows->len).text);
}

bool table_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    page_write(out, view, write_scope);
    return true;
}
