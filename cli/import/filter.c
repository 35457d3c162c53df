#include "cli/import/filter.h"

#include "cli/base/text.h"
#include "selection/selection.h"

#define LONGEST_QUOTATION 200

Filter *filter_new(const char *path)
{
    Filter *filter = g_new(Filter, 1);
    *filter = (Filter){
        .path = path,
        .names = g_array_new(FALSE, FALSE, sizeof(struct filter_entry)),
        .files = g_array_new(FALSE, FALSE, sizeof(struct filter_entry)),
        .loops = g_array_new(FALSE, FALSE, sizeof(struct filter_loops)),
        .globs = g_string_chunk_new(4096),
        .remarks = g_string_new(NULL),
    };
    return filter;
}

void filter_free(Filter *filter)
{
    g_array_unref(filter->names);
    g_array_unref(filter->files);
    g_array_unref(filter->loops);
    g_string_chunk_free(filter->globs);
    g_string_free(filter->remarks, TRUE);
    g_free(filter);
}

char *filter_take_line(Filter *filter, char **cursor)
{
    filter->line++;
    return g_strstrip(strsep(cursor, "\n"));
}

void filter_add(Filter *filter, unsigned kind, const char *glob)
{
    struct filter_entry entry = {g_string_chunk_insert(filter->globs, glob), filter->line,
                                 kind & FOREIGN_EXCLUDING};
    g_array_append_val(kind & FOREIGN_FILES ? filter->files : filter->names, entry);
}

void filter_remark(Filter *filter, unsigned kind, const char *source,
                   const struct translation *translation)
{
    if (!translation->remark)
        return;
    g_autofree char *start = g_strndup(source, strnlen(source, LONGEST_QUOTATION));
    g_autofree char *quotation = text_printable(start);
    g_string_append_printf(filter->remarks, "# line %u: %s%s\n#     %s: %s\n", filter->line,
                           quotation, source[strlen(start)] ? "..." : "",
                           translation->left_out ? "left out" : "check", translation->remark);
    if (translation->left_out && translation->glob)
        g_string_append_printf(filter->remarks, "#     the rule it may have meant: %s%s%s\n",
                               kind & FOREIGN_EXCLUDING ? "!" : "",
                               kind & FOREIGN_FILES ? "* in " : "", translation->glob);
    filter->remark_count++;
}

void filter_adopt(Filter *filter, unsigned kind, const char *source,
                  const struct translation *translation)
{
    if (!translation->left_out)
        filter_add(filter, kind, translation->glob);
    filter_remark(filter, kind, source, translation);
}

bool filter_spend(Filter *filter, size_t bytes, GError **error)
{
    filter->spent_bytes += bytes;
    if (++filter->spent_entries <= SELECTION_MAX_RULES &&
        filter->spent_bytes + filter->remarks->len <= SELECTION_MAX_FILE_BYTES)
        return true;
    return filter_fail(filter, error,
                       "the selection would have over %d rules or %d MiB; use wildcards to merge "
                       "some patterns",
                       SELECTION_MAX_RULES, SELECTION_MAX_FILE_BYTES >> 20);
}

bool filter_fail(const Filter *filter, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, "%s:%u: %s", filter->path, filter->line, cause);
}

bool filter_follow_blocks(const Filter *filter, const char *text, const struct foreign_block **open,
                          bool *taken, GError **error)
{
    const struct foreign_block *begun = foreign_block_begun_by(text);
    const struct foreign_block *block = begun ? begun : foreign_block_ended_by(text);
    *taken = block;
    if (!block)
        return true;
    const char *keyword = begun ? block->begin : block->end;
    if (block->tool != filter->tool)
        return filter_fail(filter, error, "%s is a keyword of %s, in a file for %s; split the file",
                           keyword, foreign_tool_name(block->tool),
                           foreign_tool_name(filter->tool));
    if (*open && (begun || block != *open))
        return filter_fail(filter, error, "%s inside %s; end that block with %s first", keyword,
                           (*open)->begin, (*open)->end);
    if (!*open && !begun)
        return filter_fail(filter, error, "%s ends no block; put %s before its entries", keyword,
                           block->begin);
    *open = begun;
    return true;
}
