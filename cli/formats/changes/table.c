/* A comparison for the terminal. */
#include "cli/formats/changes/changes.h"

static bool changes_table_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    const struct comparison *comparison = view->comparison;
    struct page page = {.out = out, .view = view};
    for (enum side side = 0; side < SIDES; side++)
        page_paragraph(&page, STYLE_STRONG, "%s: %s from %s", changes_side_names[side],
                       changes_extent(comparison, side).text, comparison->sides[side].source);
    g_autoptr(GPtrArray) shown = changes_worth_reading(view);
    struct grid_column columns[GRID_MOST_COLUMNS];
    struct grid grid = changes_grid(comparison, columns);
    if (shown->len)
        grid_write(&page, &grid, shown);
    putc('\n', out);
    g_autoptr(GPtrArray) footnotes = changes_footnotes(comparison, shown);
    for (guint index = 0; index < footnotes->len; index++)
        page_paragraph(&page, STYLE_FAINT, "%s", (char *)footnotes->pdata[index]);
    g_autofree char *conclusion = changes_conclusion(comparison);
    page_paragraph(&page, comparison->failed_count ? STYLE_HOT : STYLE_STRONG, "%s", conclusion);
    return true;
}

const struct format changes_table_format = {
    .name = "table",
    .extension = ".txt",
    .write = changes_table_write,
    .holds_notes = true,
};
