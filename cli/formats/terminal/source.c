/* The source of each function that has parts, with their entries and time in the margin. */
#include "abi/catalog.h"
#include "cli/formats/common/format.h"
#include "cli/formats/terminal/page.h"
#include "selection/names/name.h"

enum { TIME_WIDTH = 10, SHARE_WIDTH = 7, LINE_WIDTH = 6, TAB_WIDTH = 8, LONGEST_CALLEE = 4096 };

struct source_file {
    char **lines; /* NULL if it cannot be read */
    guint line_count;
    uint64_t digest;
};

struct listing {
    struct page *page;
    GHashTable *files; /* a path -> struct source_file */
    const struct row *function;
    char **lines; /* NULL unless they are those that were compiled */
};

static void source_file_free(void *pointer)
{
    g_strfreev(((struct source_file *)pointer)->lines);
    g_free(pointer);
}

static const struct source_file *read_file(GHashTable *files, const char *path)
{
    struct source_file *file = g_hash_table_lookup(files, path);
    if (file)
        return file;
    file = g_new0(struct source_file, 1);
    g_hash_table_insert(files, (char *)path, file);
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, &size, NULL))
        return file;
    for (gsize index = 0; index < size; index++)
        file->digest = selprof_digest(file->digest, text[index]);
    file->lines = g_strsplit(text, "\n", -1);
    file->line_count = g_strv_length(file->lines);
    return file;
}

/* Why the file's text cannot be shown, as the end of a sentence about it; or NULL. */
static const char *obstacle_to(const struct source_file *file, const struct function *function)
{
    if (!file->lines)
        return "is missing or cannot be read";
    if (!function->digest)
        return "could not be read during the build, so it may have changed";
    if (file->digest != function->digest || function->last_line > file->line_count)
        return "has changed since the build";
    return NULL;
}

static void write_text(FILE *out, const char *line)
{
    g_auto(GStrv) pieces = g_strsplit(line, "\t", -1);
    unsigned column = 0;
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *text = text_printable(piece[1] ? *piece : g_strchomp(*piece));
        column += text_width(text);
        unsigned padding = piece[1] ? TAB_WIDTH - column % TAB_WIDTH : 0;
        fprintf(out, "%s%*s", text, padding, "");
        column += padding;
    }
}

static void write_cells(const struct page *page, enum style style, const char *calls,
                        const char *time, const char *share)
{
    page_put(page, style, MAX(page->calls_width, (int)strlen("entries")), calls);
    page_put(page, style, TIME_WIDTH + 1, time);
    page_put(page, style, SHARE_WIDTH, share);
}

/* `row` may be NULL. */
static void write_margin(const struct listing *listing, const struct row *row)
{
    struct page *page = listing->page;
    if (!row) {
        write_cells(page, STYLE_PLAIN, "", "", "");
        return;
    }
    enum time_kind kind = page->view->query.time;
    double ns = sums_total(&row->sums, kind);
    bool has_time = row_has_run(row) && !isnan(ns) && row->brief_calls < MAX(row->sums.calls, 1);
    write_cells(page, row_has_run(row) ? page_heat(page, ns) : STYLE_FAINT,
                text_count(row->sums.calls).text,
                has_time ? page_time(page, row->sums.flags, ns).text : "-",
                has_time ? text_share(ns, sums_total(&listing->function->sums, kind)).text : "");
}

/* "{call@52} strlen" */
static void write_label(const struct page *page, struct function *part)
{
    g_autofree char *label = function_part_label(part);
    g_autofree char *demangled = name_of_cxx_symbol(part->part_callee, LONGEST_CALLEE);
    g_autofree char *callee = name_short(demangled ? demangled : part->part_callee);
    bool is_indirect = part->part == SELPROF_PART_CALL && !*callee;
    g_autofree char *text =
        g_strconcat(label, *callee ? " " : "", is_indirect ? " through a pointer" : callee, NULL);
    g_autofree char *printable = text_printable(text);
    page_put(page, STYLE_FAINT, 0, printable);
}

static void write_line(const struct listing *listing, unsigned line, const struct row *row)
{
    const struct page *page = listing->page;
    write_margin(listing, row);
    g_autofree char *number = g_strdup_printf("%u", line);
    page_put(page, STYLE_FAINT, LINE_WIDTH, number);
    const char *text = listing->lines ? listing->lines[line - 1] : "";
    if (*text) {
        fputs("  ", page->out);
        write_text(page->out, text);
    }
    putc('\n', page->out);
}

static void write_part(const struct listing *listing, const struct row *row)
{
    const struct page *page = listing->page;
    const char *text = listing->lines ? listing->lines[row->function->line - 1] : "";
    g_autofree char *indent = g_strndup(text, strspn(text, " \t"));
    g_autofree char *lead = g_strconcat(indent, "  ^", NULL);
    write_margin(listing, row);
    fprintf(page->out, "%*s", LINE_WIDTH + 2, "");
    if (listing->lines) {
        write_text(page->out, lead);
        putc(' ', page->out);
    }
    write_label(page, row->function);
    putc('\n', page->out);
}

/* A line with one part has its figures beside it. Several get a line each, beneath it. */
static void write_lines(const struct listing *listing, const GPtrArray *parts)
{
    const struct function *function = listing->function->function;
    struct row *const *part = (struct row **)parts->pdata, *const *end = part + parts->len;
    for (unsigned line = function->line; line <= function->last_line; line++) {
        struct row *const *first = part;
        while (part < end && (*part)->function->line == line)
            part++;
        const struct row *beside = line == function->line ? listing->function
                                   : part == first + 1    ? *first++
                                                          : NULL;
        write_line(listing, line, beside);
        while (first < part)
            write_part(listing, *first++);
    }
}

static int compare_parts(const void *left, const void *right)
{
    static const char outer_first[] = {SELPROF_PART_PARALLEL, SELPROF_PART_LOOP, SELPROF_PART_CALL,
                                       SELPROF_PART_BARRIER, '\0'};
    const struct function *one = (*(const struct row *const *)left)->function;
    const struct function *other = (*(const struct row *const *)right)->function;
    if (one->line != other->line)
        return one->line < other->line ? -1 : 1;
    if (one->part != other->part)
        return (int)(strchr(outer_first, one->part) - strchr(outer_first, other->part));
    return (one->part_number > other->part_number) - (one->part_number < other->part_number);
}

static void write_function(struct listing *listing, const struct row *row, GPtrArray *parts)
{
    struct page *page = listing->page;
    struct function *function = row->function;
    const struct source_file *file = read_file(listing->files, function->file);
    const char *obstacle = obstacle_to(file, function);
    listing->function = row;
    listing->lines = obstacle || !function->line ? NULL : file->lines;

    page_paragraph(page, STYLE_STRONG, "%s  %s:%u", function_name(function), function->short_file,
                   function->line);
    if (obstacle)
        page_paragraph(page, STYLE_WARM, "%s %s. These figures are without its text.",
                       function->file, obstacle);
    write_cells(page, STYLE_STRONG, "entries", page_total_title(page->view->query.time), "%");
    page_put(page, STYLE_STRONG, LINE_WIDTH, "line");
    putc('\n', page->out);
    g_ptr_array_sort(parts, compare_parts);
    if (listing->lines) {
        write_lines(listing, parts);
        return;
    }
    write_line(listing, function->line, row);
    for (guint index = 0; index < parts->len; index++)
        write_part(listing, parts->pdata[index]);
}

/* A function's id -> the rows of its parts, which lie within its lines. */
static GHashTable *find_parts(const struct page *page)
{
    GHashTable *parts =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    const GPtrArray *rows = page->aggregate->rows;
    for (guint index = 0; index < rows->len; index++) {
        struct function *function = ((struct row *)rows->pdata[index])->function;
        if (function->last_line && !function->part)
            g_hash_table_insert(parts, &function->id, g_ptr_array_new());
    }
    for (guint index = 0; index < rows->len; index++) {
        const struct function *part = ((struct row *)rows->pdata[index])->function;
        GPtrArray *siblings = part->part ? g_hash_table_lookup(parts, &part->owner) : NULL;
        const struct function *owner =
            siblings ? functions_find(page->view->model->functions, part->owner) : NULL;
        if (owner && part->line >= owner->line && part->line <= owner->last_line)
            g_ptr_array_add(siblings, rows->pdata[index]);
    }
    return parts;
}

static void write_aggregate(struct page *page)
{
    struct query query = page->view->query;
    unsigned most = query.top ? query.top : UINT_MAX, written = 0;
    query.top = 0;
    g_autoptr(GPtrArray) rows = query_rows(&query, page->aggregate);
    g_autoptr(GHashTable) parts = find_parts(page);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, source_file_free);
    struct listing listing = {.page = page, .files = files};
    for (guint index = 0; index < rows->len && written < most; index++) {
        const struct row *row = rows->pdata[index];
        GPtrArray *own = g_hash_table_lookup(parts, &row->function->id);
        if (!own || !row_has_run(row))
            continue;
        if (written++)
            putc('\n', page->out);
        write_function(&listing, row, own);
    }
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
