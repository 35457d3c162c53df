#include "cli/formats/terminal/grid.h"

#define GAP 2
#define GOOD_NAME_WIDTH 44 /* columns are dropped to fit names of up to this width */
#define LEAST_NAME_WIDTH 16
#define WIDEST_PADDED_NAME 60 /* without a terminal, longer names push their location aside */

/* What is left out has a width of 0. */
struct layout {
    unsigned widths[GRID_MOST_COLUMNS];
    unsigned name_width, location_width;
};

static struct layout measure(struct page *page, const struct grid *grid, const GPtrArray *items)
{
    struct layout layout = {.name_width = strlen("function")};
    for (guint index = 0; index < items->len; index++) {
        struct grid_line line = {0};
        grid->fill(page, items->pdata[index], &line);
        for (unsigned column = 0; grid->columns[column].title; column++) {
            const char *cell = line.cells[column].text;
            unsigned *width = &layout.widths[column];
            *width = MAX(*width, grid->columns[column].least_width);
            if (*cell && !g_str_equal(cell, "-"))
                *width = MAX(*width, MAX(strlen(cell), strlen(grid->columns[column].title)));
        }
        g_autofree char *name = page_name(page, line.function, 0);
        g_autofree char *location = label_of_location(line.function);
        layout.name_width = MAX(layout.name_width, text_width(name));
        layout.location_width = MAX(layout.location_width, text_width(location));
    }
    return layout;
}

static int width_for_names(const struct page *page, const struct layout *layout)
{
    int available = page->view->width - (layout->location_width ? layout->location_width + GAP : 0);
    for (unsigned column = 0; column < GRID_MOST_COLUMNS; column++)
        if (layout->widths[column])
            available -= layout->widths[column] + GAP;
    return available;
}

static void drop_columns(const struct grid *grid, struct layout *layout, unsigned turn)
{
    if (grid->location_drop_order == turn)
        layout->location_width = 0;
    for (const struct grid_column *column = grid->columns; column->title; column++)
        if (column->drop_order == turn && g_strcmp0(column->title, grid->kept_title))
            layout->widths[column - grid->columns] = 0;
}

static void fit(const struct page *page, const struct grid *grid, struct layout *layout)
{
    if (!page->view->width) {
        layout->name_width = MIN(layout->name_width, WIDEST_PADDED_NAME);
        return;
    }
    int wanted = MIN(layout->name_width, MIN(GOOD_NAME_WIDTH, page->view->width * 3 / 8));
    for (unsigned turn = 1; turn <= GRID_LAST_RESORT; turn++)
        if (width_for_names(page, layout) < (turn < GRID_LAST_RESORT ? wanted : LEAST_NAME_WIDTH))
            drop_columns(grid, layout, turn);
    unsigned available = MAX(width_for_names(page, layout), LEAST_NAME_WIDTH);
    layout->name_width = MIN(layout->name_width, available);
}

static void write_cell(const struct page *page, unsigned width, enum style style, const char *text)
{
    if (width) {
        page_put(page, style, width, text);
        page_put(page, STYLE_PLAIN, GAP, "");
    }
}

static void write_line(struct page *page, const struct layout *layout, const struct grid_line *line)
{
    for (unsigned column = 0; column < GRID_MOST_COLUMNS; column++)
        write_cell(page, layout->widths[column], line->styles[column], line->cells[column].text);
    g_autofree char *name =
        page_name(page, line->function, page->view->width ? layout->name_width : 0);
    if (layout->location_width) {
        g_autofree char *location = label_of_location(line->function);
        page_put(page, STYLE_PLAIN, -(int)layout->name_width, name);
        page_put(page, STYLE_PLAIN, GAP, "");
        page_put(page, STYLE_FAINT, 0, location);
    } else {
        fputs(name, page->out);
    }
    putc('\n', page->out);
}

void grid_write(struct page *page, const struct grid *grid, const GPtrArray *items)
{
    struct layout layout = measure(page, grid, items);
    fit(page, grid, &layout);
    for (unsigned column = 0; grid->columns[column].title; column++)
        write_cell(page, layout.widths[column], STYLE_STRONG, grid->columns[column].title);
    page_put(page, STYLE_STRONG, 0, page->shows_values ? "value" : "function");
    putc('\n', page->out);
    for (guint index = 0; index < items->len; index++) {
        struct grid_line line = {0};
        grid->fill(page, items->pdata[index], &line);
        write_line(page, &layout, &line);
    }
}

unsigned grid_add_metrics(struct grid_column *columns, const GPtrArray *names, const char *prefix)
{
    unsigned count = MIN(names->len, GRID_MOST_METRICS);
    for (unsigned index = 0; index < count; index++) {
        g_autofree char *title = g_strconcat(prefix, names->pdata[index], NULL);
        columns[index] = (struct grid_column){.title = g_intern_string(title)};
    }
    return count;
}
