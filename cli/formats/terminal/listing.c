#include "cli/formats/terminal/listing.h"

#include "abi/catalog.h"
#include "selection/names/name.h"

enum { TAB_WIDTH = 8, LONGEST_CALLEE = 4096 };

struct source_file {
    char **lines; /* NULL if it cannot be read */
    guint line_count;
    uint64_t digest;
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

static char *expand_tabs(const char *line)
{
    g_auto(GStrv) pieces = g_strsplit(line, "\t", -1);
    GString *expanded = g_string_new(NULL);
    unsigned column = 0;
    for (char **piece = pieces; *piece; piece++) {
        g_autofree char *text = text_printable(piece[1] ? *piece : g_strchomp(*piece));
        column += text_width(text);
        unsigned padding = piece[1] ? TAB_WIDTH - column % TAB_WIDTH : 0;
        g_string_append_printf(expanded, "%s%*s", text, padding, "");
        column += padding;
    }
    return g_string_free(expanded, false);
}

struct listing_margin listing_margin(struct page *page, const struct row *function,
                                     const struct row *row)
{
    enum time_kind kind = page->view->query.time;
    double ns = sums_total(&row->sums, kind);
    struct listing_margin margin = {.entries = text_count(row->sums.calls), .time = {"-"}};
    if (row_has_run(row) && !isnan(ns) && row->brief_calls < MAX(row->sums.calls, 1)) {
        margin.time = page_time(page, row->sums.flags, ns);
        margin.share = text_share(ns, sums_total(&function->sums, kind));
    }
    return margin;
}

char *listing_label(const struct function *part)
{
    g_autofree char *label = function_part_label(part);
    g_autofree char *demangled = name_of_cxx_symbol(part->part_callee, LONGEST_CALLEE);
    g_autofree char *callee = name_short(demangled ? demangled : part->part_callee);
    bool is_indirect = part->part == SELPROF_PART_CALL && !*callee;
    g_autofree char *text =
        g_strconcat(label, *callee ? " " : "", is_indirect ? " through a pointer" : callee, NULL);
    return text_printable(text);
}

static void add_line(struct listing *listing, unsigned number, const struct row *row,
                     const char *text)
{
    struct listing_line line = {number, row, expand_tabs(text)};
    g_array_append_val(listing->lines, line);
}

/* A line with one part has its figures beside it. Several get a line each, beneath it. */
static void add_lines(struct listing *listing, char **texts, const struct row *row,
                      const GPtrArray *parts)
{
    const struct function *function = row->function;
    struct row *const *part = (struct row **)parts->pdata, *const *end = part + parts->len;
    for (unsigned line = function->line; line <= function->last_line; line++) {
        struct row *const *first = part;
        while (part < end && (*part)->function->line == line)
            part++;
        const struct row *beside = line == function->line ? row
                                   : part == first + 1    ? *first++
                                                          : NULL;
        const char *text = texts[line - 1];
        add_line(listing, line, beside, text);
        g_autofree char *pointer = g_strdup_printf("%.*s  ^", (int)strspn(text, " \t"), text);
        while (first < part)
            add_line(listing, 0, *first++, pointer);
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

static void clear_line(void *line)
{
    g_free(((struct listing_line *)line)->text);
}

bool listing_make(struct listing *listing, const struct listings *listings, const struct row *row)
{
    const struct function *function = row->function;
    GPtrArray *parts = g_hash_table_lookup(listings->parts, &function->id);
    if (!parts || !row_has_run(row))
        return false;
    const struct source_file *file = read_file(listings->files, function->file);
    const char *obstacle = obstacle_to(file, function);
    *listing = (struct listing){.lines = g_array_new(false, false, sizeof(struct listing_line))};
    g_array_set_clear_func(listing->lines, clear_line);
    if (obstacle)
        listing->obstacle =
            g_strdup_printf("%s %s. These figures are without its text.", function->file, obstacle);
    g_ptr_array_sort(parts, compare_parts);
    if (!obstacle && function->line) {
        add_lines(listing, file->lines, row, parts);
        return true;
    }
    add_line(listing, function->line, row, "");
    for (guint index = 0; index < parts->len; index++)
        add_line(listing, 0, parts->pdata[index], "");
    return true;
}

void listing_clear(struct listing *listing)
{
    g_free(listing->obstacle);
    g_array_unref(listing->lines);
}

/* A function's id -> the rows of its parts, which lie within its lines. */
static GHashTable *find_parts(const struct model *model, const GPtrArray *rows)
{
    GHashTable *parts =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint index = 0; index < rows->len; index++) {
        struct function *function = ((struct row *)rows->pdata[index])->function;
        if (function->last_line && !function->part)
            g_hash_table_insert(parts, &function->id, g_ptr_array_new());
    }
    for (guint index = 0; index < rows->len; index++) {
        const struct function *part = ((struct row *)rows->pdata[index])->function;
        GPtrArray *siblings = part->part ? g_hash_table_lookup(parts, &part->owner) : NULL;
        const struct function *owner =
            siblings ? functions_find(model->functions, part->owner) : NULL;
        if (owner && part->line >= owner->line && part->line <= owner->last_line)
            g_ptr_array_add(siblings, rows->pdata[index]);
    }
    return parts;
}

struct listings listings_open(const struct model *model, const struct aggregate *aggregate)
{
    return (struct listings){
        .parts = find_parts(model, aggregate->rows),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, source_file_free)};
}

void listings_close(struct listings *listings)
{
    g_hash_table_unref(listings->parts);
    g_hash_table_unref(listings->files);
}
