#include "cli/import/scorep.h"

#include "cli/import/brackets.h"
#include "cli/import/files.h"
#include "cli/import/names.h"
#include "cli/import/prototype.h"
#include "cli/import/symbols.h"

enum keyword { INCLUDE, EXCLUDE, MANGLED, DEMANGLED, NO_KEYWORD };
static const char *const keywords[] = {"INCLUDE", "EXCLUDE", "MANGLED", "DEMANGLED"};

struct reader {
    Filter *filter;
    const struct foreign_block *block;
    bool in_rule;
    bool in_capitals; /* the keyword of the rule */
    bool mangled;
    unsigned kind;
    GPtrArray *patterns; /* those of this line and rule, not yet added */
};

static GArray *translate(const struct reader *reader, const char *glob)
{
    GArray *translations = g_array_new(FALSE, FALSE, sizeof(Translation));
    g_array_set_clear_func(translations, (GDestroyNotify)translation_clear);
    if (reader->mangled) {
        symbols_translate(translations, glob);
    } else {
        Translation translation = reader->kind & FOREIGN_FILES
                                      ? files_translate(glob, FOREIGN_SCOREP)
                                      : names_translate(glob, FOREIGN_SCOREP);
        g_array_append_val(translations, translation);
    }
    return translations;
}

/* Adds a pattern's choices with one remark for them all. It is left out only if they all are. */
static bool add_pattern(struct reader *reader, const char *pattern, bool has_remark, GError **error)
{
    g_auto(Brackets) brackets = brackets_read(pattern, !(reader->kind & FOREIGN_FILES));
    g_auto(Translation) refused = {0};
    Translation added = {.left_out = true};
    if (brackets.widened)
        translation_qualify(&added, "a bracket class with too many choices, or with characters "
                                    "beyond ASCII, matches any character here");
    if (!brackets.choices)
        translation_leave_out(&refused, "one of its bracket classes matches no character");
    if (brackets.work && !filter_spend(reader->filter, brackets.work, error))
        return false;

    for (unsigned choice = 0; choice < brackets.choices; choice++) {
        g_autoptr(GArray) translations = translate(reader, brackets_choose(&brackets, choice));
        for (guint index = 0; index < translations->len; index++) {
            Translation *translation = &g_array_index(translations, Translation, index);
            if (!filter_spend(reader->filter, brackets.glob->len, error))
                return false;
            if (!translation->left_out) {
                filter_add(reader->filter, reader->kind, translation->glob);
                translation_qualify(&added, translation->remark);
                added.left_out = false;
            } else if (!refused.left_out) {
                translation_leave_out(&refused, translation->remark);
                refused.glob = brackets.choices == 1 ? g_steal_pointer(&translation->glob) : NULL;
            }
        }
    }
    if (!added.left_out || !has_remark)
        filter_remark(reader->filter, reader->kind, pattern, added.left_out ? &refused : &added);
    return true;
}

/* How many more brackets the pattern opens than it closes. */
static int bracket_balance(const char *pattern)
{
    int balance = 0;
    for (; *pattern; pattern++)
        balance += !!strchr("(<[", *pattern) - !!strchr(")>]", *pattern);
    return balance;
}

/* Whether these words are one prototype, pasted without escaping its blanks. */
static bool are_fragments(char **patterns)
{
    bool has_list = false, is_cut = false;
    for (; *patterns; patterns++) {
        const char *pattern = *patterns;
        has_list |= strchr(pattern, '(') && *pattern != '*';
        is_cut |= patterns[1] &&
                  (g_str_has_suffix(pattern, ",") || !pattern[prototype_type_word(pattern)] ||
                   (bracket_balance(pattern) > 0 && !g_str_has_suffix(pattern, "*")) ||
                   starts_with(patterns[1], "[with"));
    }
    return has_list && is_cut;
}

static void remark_on_fragments(const struct reader *reader, char **patterns)
{
    g_autofree char *prototype = g_strjoinv(" ", patterns);
    g_auto(Translation) meant = names_translate(prototype, FOREIGN_SCOREP);
    meant.left_out = true;
    meant.remark = "Score-P splits this prototype at its blanks, and no piece matches the function";
    filter_remark(reader->filter, reader->kind, prototype, &meant);
}

static bool add_patterns(struct reader *reader, GError **error)
{
    g_autofree char **patterns = g_new0(char *, reader->patterns->len + 1);
    for (guint index = 0; index < reader->patterns->len; index++)
        patterns[index] = reader->patterns->pdata[index];
    g_ptr_array_set_size(reader->patterns, 0);
    bool fragments = !reader->mangled && !(reader->kind & FOREIGN_FILES) && are_fragments(patterns);
    if (fragments)
        remark_on_fragments(reader, patterns);

    /* Score-P still takes each piece for a pattern: the star of "char * name" matches every
     * function. */
    int depth = 0;
    for (char **pattern = patterns; *pattern; pattern++) {
        bool is_harmless = fragments && **pattern != '*';
        if (!(is_harmless && depth > 0) && !add_pattern(reader, *pattern, is_harmless, error))
            return false;
        depth += bracket_balance(*pattern);
    }
    return true;
}

/* Keywords may be in any case. But within a rule whose keyword is in capitals, "include" is taken
 * for a function's name. */
static enum keyword keyword_of(const struct reader *reader, const char *word, bool starts_line)
{
    enum keyword keyword = INCLUDE;
    while (keyword < NO_KEYWORD && g_ascii_strcasecmp(word, keywords[keyword]))
        keyword++;
    if (keyword == NO_KEYWORD || g_str_equal(word, keywords[keyword]) || !reader->in_rule ||
        !reader->in_capitals)
        return keyword;
    Translation doubt = {.remark = starts_line ? "this is taken for a keyword, not for a pattern"
                                               : "this is taken for a pattern, not for a keyword"};
    filter_remark(reader->filter, reader->kind, word, &doubt);
    return starts_line ? keyword : NO_KEYWORD;
}

static bool apply_keyword(struct reader *reader, enum keyword keyword, const char *word,
                          GError **error)
{
    if (keyword == INCLUDE || keyword == EXCLUDE) {
        reader->in_rule = true;
        reader->in_capitals = g_str_equal(word, keywords[keyword]);
        reader->kind = reader->block->kind | (keyword == EXCLUDE ? FOREIGN_EXCLUDING : 0);
    } else if (!reader->in_rule || reader->kind & FOREIGN_FILES) {
        return filter_fail(reader->filter, error,
                           "%s belongs after an INCLUDE or EXCLUDE of region names", word);
    }
    reader->mangled = keyword == MANGLED;
    return filter_spend(reader->filter, 0, error);
}

static bool read_word(struct reader *reader, char *word, bool starts_line, GError **error)
{
    bool taken;
    if (!filter_follow_blocks(reader->filter, word, &reader->block, &taken, error))
        return false;
    if (taken) {
        reader->in_rule = false;
        return add_patterns(reader, error);
    }
    if (!reader->block)
        return filter_fail(reader->filter, error,
                           "'%.120s' is outside any block; begin one with "
                           "SCOREP_REGION_NAMES_BEGIN or SCOREP_FILE_NAMES_BEGIN, or a comment "
                           "with '#'",
                           word);
    enum keyword keyword = keyword_of(reader, word, starts_line);
    if (keyword != NO_KEYWORD)
        return add_patterns(reader, error) && apply_keyword(reader, keyword, word, error);
    if (!reader->in_rule)
        return filter_fail(reader->filter, error,
                           "'%.120s' is in no rule; put INCLUDE or EXCLUDE before it", word);
    g_ptr_array_add(reader->patterns, word);
    return true;
}

static bool read_line(struct reader *reader, char *line, GError **error)
{
    for (char *word = line; *word && *word != '#';) {
        char *end = word;
        for (; *end && *end != ' ' && *end != '#'; end++)
            if (*end == '\\' && !*++end)
                return filter_fail(reader->filter, error,
                                   "a backslash cannot join lines; remove it, as a rule goes on "
                                   "to the next keyword anyway");
        char *next = end + strspn(end, " ");
        *end = '\0';
        if (!read_word(reader, word, word == line, error))
            return false;
        word = next;
    }
    return add_patterns(reader, error);
}

bool scorep_read(Filter *filter, char *text, GError **error)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    struct reader reader = {.filter = filter, .patterns = patterns};
    filter_add(filter, FOREIGN_NAMES, "*");
    filter_add(filter, FOREIGN_FILES, "*");
    while (text)
        if (!read_line(&reader, filter_take_line(filter, &text), error))
            return false;
    return true;
}
