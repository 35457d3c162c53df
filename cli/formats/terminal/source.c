/* The source of each function that has parts, with their entries and time in the margin. */
#include "cli/formats/common/format.h"
#include "cli/formats/terminal/listing.h"

enum { TIME_WIDTH = 10, SHARE_WIDTH = 7, LINE_WIDTH = 6 };

static void write_cells(const struct page *page, enum style style, const char *calls,
                        const char *time, const char *share)
{
    page_put(page, style, MAX(page->calls_width, (int)strlen("entries")), calls);
    page_put(page, style, TIME_WIDTH + 1, time);
    page_put(page, style, SHARE_WIDTH, share);
}

/* `row` may be NULL. */
static void write_margin(struct page *page, const struct row *function, const struct row *row)
{
    if (!row) {
        write_cells(page, STYLE_PLAIN, "", "", "");
        return;
    }
    struct listing_margin margin = listing_margin(page, function, row);
    double ns = sums_total(&row->sums, page->view->query.time);
    write_cells(page, row_has_run(row) ? page_heat(page, ns) : STYLE_FAINT, margin.entries.text,
                margin.time.text, margin.share.text);
}

static void write_line(struct page *page, const struct row *function,
                       const struct listing_line *line)
{
    write_margin(page, function, line->row);
    if (line->number || line->row == function) {
        g_autofree char *number = g_strdup_printf("%u", line->number);
        page_put(page, STYLE_FAINT, LINE_WIDTH, number);
        fprintf(page->out, "%s%s", *line->text ? "  " : "", line->text);
    } else {
        g_autofree char *label = listing_label(line->row->function);
        fprintf(page->out, "%*s%s%s", LINE_WIDTH + 2, "", line->text, *line->text ? " " : "");
        page_put(page, STYLE_FAINT, 0, label);
    }
    putc('\n', page->out);
}

static void write_function(struct page *page, const struct row *row, const struct listing *listing)
{
    struct function *function = row->function;
    page_paragraph(page, STYLE_STRONG, "%s  %s:%u", function_name(function), function->short_file,
                   function->line);
    if (listing->obstacle)
        page_paragraph(page, STYLE_WARM, "%s", listing->obstacle);
    write_cells(page, STYLE_STRONG, "entries", page_total_title(page->view->query.time), "%");
    page_put(page, STYLE_STRONG, LINE_WIDTH, "line");
    putc('\n', page->out);
    for (guint index = 0; index < listing->lines->len; index++)
        write_line(page, row, &g_array_index(listing->lines, struct listing_line, index));
}

static void write_aggregate(struct page *page)
{
    struct query query = page->view->query;
    unsigned most = query.top ? query.top : UINT_MAX, written = 0;
    query.top = 0;
    g_autoptr(GPtrArray) rows = query_rows(&query, page->aggregate);
    struct listings listings = listings_open(page->view->model, page->aggregate);
    for (guint index = 0; index < rows->len && written < most; index++) {
        struct listing listing;
        if (!listing_make(&listing, &listings, rows->pdata[index]))
            continue;
        if (written++)
            putc('\n', page->out);
        write_function(page, rows->pdata[index], &listing);
        listing_clear(&listing);
    }
    listings_close(&listings);
    if (!written)
        page_paragraph(page, STYLE_PLAIN,
                       "No function here that ran has the option `inside`. Add it to a rule, as in "
                       "`parse inside`, and rebuild.");
}

static bool source_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    page_write(out, view, NULL, write_aggregate);
    return true;
}

const struct format source_format = {
    .name = "source",
    .write = source_write,
    .holds_notes = true,
};
