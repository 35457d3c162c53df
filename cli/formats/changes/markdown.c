/* A comparison as GitHub's Markdown, for a comment on a pull request. */
#include "cli/formats/changes/changes.h"

static char *escape_bars(const char *text)
{
    /* Parsers differ on a bar after two backslashes. */
    g_autofree char *unambiguous = text_replaced(text, "\\|", "\\\\x7c");
    return text_replaced(unambiguous, "|", "\\|");
}

/* In a code span nothing is markup, a link or a mention, but a bar still ends a table's cell. */
static void write_code(FILE *out, const char *bytes, bool in_table)
{
    g_autofree char *printable = text_printable(bytes);
    g_autofree char *text = in_table ? escape_bars(printable) : g_strdup(printable);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(text, fence->str))
        g_string_append_c(fence, '`');
    const char *padding = fence->len > 1 ? " " : "";
    if (*text)
        fprintf(out, "%s%s%s%s%s", fence->str, padding, text, padding, fence->str);
}

/* A pair of tildes would strike out what lies between. */
static void write_words(FILE *out, const char *words)
{
    for (; *words; words++) {
        if (*words == '~')
            putc('\\', out);
        putc(*words, out);
    }
}

static void write_table(struct page *page, const GPtrArray *shown)
{
    FILE *out = page->out;
    struct grid_column columns[GRID_MOST_COLUMNS];
    struct grid grid = changes_grid(page->view->comparison, columns);
    unsigned count = 0;
    for (; columns[count].title; count++)
        fprintf(out, "| %s ", columns[count].title);
    fputs("| function | place |\n", out);
    for (unsigned column = 0; column < count; column++)
        fputs("|--:", out);
    fputs("|---|---|\n", out);

    for (guint index = 0; index < shown->len; index++) {
        struct grid_line line = {0};
        grid.fill(page, shown->pdata[index], &line);
        for (unsigned column = 0; column < count; column++) {
            fputs("| ", out);
            write_words(out, line.cells[column].text);
            putc(' ', out);
        }
        g_autofree char *location = label_of_location(line.function);
        fputs("| ", out);
        write_code(out, function_name(line.function), true);
        fputs(" | ", out);
        write_code(out, location, true);
        fputs(" |\n", out);
    }
}

static bool changes_markdown_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    const struct comparison *comparison = view->comparison;
    g_autofree char *conclusion = changes_conclusion(comparison);
    fprintf(out, "**%s**\n\n", conclusion);
    for (enum side side = 0; side < SIDES; side++) {
        fprintf(out, "- %s: %s from ", changes_side_names[side],
                changes_extent(comparison, side).text);
        write_code(out, comparison->sides[side].source, false);
        putc('\n', out);
    }
    g_autoptr(GPtrArray) shown = changes_worth_reading(view);
    if (shown->len) {
        putc('\n', out);
        write_table(&(struct page){.out = out, .view = view}, shown);
    }
    g_autoptr(GPtrArray) footnotes = changes_footnotes(comparison, shown);
    for (guint index = 0; index < footnotes->len; index++) {
        putc('\n', out);
        write_words(out, footnotes->pdata[index]);
        putc('\n', out);
    }
    return true;
}

const struct format changes_markdown_format = {
    .name = "markdown",
    .extension = ".md",
    .write = changes_markdown_write,
    .holds_notes = true,
};
