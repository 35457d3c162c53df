#include "cli/import/tau.h"

#include "cli/import/files.h"
#include "cli/import/names.h"

struct reader {
    Filter *filter;
    const struct foreign_block *block;
    bool has_include_list[FOREIGN_FILES + 1]; /* one with an entry, even if that is left out */
};

/* Of an entry in quotes, TAU takes what is between them. */
static Translation translate(const char *entry, unsigned kind)
{
    bool quoted = *entry == '"';
    char run = kind & FOREIGN_FILES ? '*' : '#';
    g_autoptr(GString) glob = g_string_new(NULL);
    for (entry += quoted; *entry && !(quoted && *entry == '"'); entry++)
        translation_append(glob, *entry == run   ? GLOB_ANY_RUN
                                 : *entry == '?' ? GLOB_ANY_ONE
                                                 : *entry);
    if (!*g_strchomp(glob->str))
        return (Translation){.left_out = true, .remark = "it is empty, and so matches nothing"};
    return (kind & FOREIGN_FILES ? files_translate : names_translate)(glob->str, FOREIGN_TAU);
}

/* Whether a comment was meant as an entry, like "#name#" or "# name(#". Prose and entries that are
 * commented out are not. */
static bool looks_like_pattern(const char *comment)
{
    const char *text = comment + 1;
    if (*text == '#' || !strchr(text, '#'))
        return false;
    text += *text == ' ';
    return !memchr(text, ' ', strcspn(text, "(")) && strpbrk(text, G_CSET_a_2_z G_CSET_A_2_Z);
}

static bool opens_like_keyword(const char *line)
{
    return !line[word_length(line)] && (starts_with(line, "BEGIN_") || starts_with(line, "END_")) &&
           (strstr(line, "CLUDE") || strstr(line, "INSTRUMENT_"));
}

static void leave_out_line(const struct reader *reader, const char *line, const char *remark)
{
    filter_remark(reader->filter, 0, line, &(Translation){.left_out = true, .remark = remark});
}

static void read_entry(struct reader *reader, const char *line)
{
    unsigned kind = reader->block->kind;
    g_auto(Translation) translation = translate(line, kind);
    if (*line == '#') {
        translation.left_out = true;
        translation.remark =
            "for TAU this is a comment; an entry that starts with '#' needs quotes";
    } else if (!(kind & FOREIGN_EXCLUDING)) {
        reader->has_include_list[kind] = true;
    }
    filter_adopt(reader->filter, kind, line, &translation);
}

/* Of `loops file="a.c" routine="#f#"`, the glob for one key; or NULL if that is left out. */
static const char *read_attribute(const struct reader *reader, const char *line, const char *key,
                                  unsigned kind)
{
    g_autofree char *pattern = g_strdup_printf("\\s%s\\s*=\\s*(\"[^\"]*\")", key);
    g_autoptr(GRegex) attribute = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(attribute, line, 0, &found))
        return "*";
    g_autofree char *value = g_match_info_fetch(found, 1);
    g_auto(Translation) translation = translate(value, kind);
    filter_remark(reader->filter, kind, line, &translation);
    return translation.left_out ? NULL
                                : g_string_chunk_insert(reader->filter->globs, translation.glob);
}

static void read_statement(const struct reader *reader, const char *line)
{
    if (!starts_with(line, "loops") || !g_ascii_isspace(line[strlen("loops")])) {
        leave_out_line(reader, line, "of this section's statements, only `loops` has a rule");
        return;
    }
    struct filter_loops loops = {read_attribute(reader, line, "routine", FOREIGN_NAMES), NULL};
    loops.file = loops.name ? read_attribute(reader, line, "file", FOREIGN_FILES) : NULL;
    if (loops.file)
        g_array_append_val(reader->filter->loops, loops);
}

static bool read_line(struct reader *reader, const char *line, GError **error)
{
    bool among_names = reader->block && (reader->block->kind & ~FOREIGN_EXCLUDING) == FOREIGN_NAMES;
    if (!*line || (*line == '#' && !(among_names && looks_like_pattern(line))))
        return true;
    bool taken;
    if (!filter_follow_blocks(reader->filter, line, &reader->block, &taken, error))
        return false;
    if (taken)
        return true;
    if (opens_like_keyword(line))
        return filter_fail(reader->filter, error,
                           "unknown keyword '%.120s'; after BEGIN_ or END_ comes INCLUDE_LIST, "
                           "EXCLUDE_LIST, FILE_INCLUDE_LIST, FILE_EXCLUDE_LIST or "
                           "INSTRUMENT_SECTION",
                           line);
    if (!reader->block)
        leave_out_line(reader, line, "TAU ignores what is outside its lists");
    else if (reader->block->kind == FOREIGN_STATEMENTS)
        read_statement(reader, line);
    else
        read_entry(reader, line);
    return filter_spend(reader->filter, strlen(line), error);
}

/* Exclusion beats inclusion, and without an include list all is included. */
static void put_in_order(GArray **list, bool has_include_list)
{
    g_autoptr(GArray) entries = *list;
    *list = g_array_new(FALSE, FALSE, sizeof(struct filter_entry));
    g_array_append_vals(*list, &(struct filter_entry){"*", .excludes = has_include_list}, 1);
    for (int excludes = 0; excludes <= 1; excludes++)
        for (guint index = 0; index < entries->len; index++)
            if (g_array_index(entries, struct filter_entry, index).excludes == excludes)
                g_array_append_val(*list, g_array_index(entries, struct filter_entry, index));
}

bool tau_read(Filter *filter, char *text, GError **error)
{
    struct reader reader = {.filter = filter};
    while (text)
        if (!read_line(&reader, filter_take_line(filter, &text), error))
            return false;
    put_in_order(&filter->names, reader.has_include_list[FOREIGN_NAMES]);
    put_in_order(&filter->files, reader.has_include_list[FOREIGN_FILES]);
    return true;
}
