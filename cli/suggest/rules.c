#include "cli/suggest/rules.h"

#include <stdlib.h>

#include "selection/names/name.h"

enum pattern_form { PATTERN_SHORT, PATTERN_NAME, PATTERN_ESCAPED, PATTERN_SYMBOL };
enum file_form { FILE_NONE, FILE_SHORT, FILE_WHOLE };

/* The plainest first. Only the matcher knows what each selects, so each is tried on it. */
static const struct spelling {
    enum pattern_form pattern;
    enum file_form file;
} spellings[] = {
    {PATTERN_SHORT, FILE_NONE},   {PATTERN_SHORT, FILE_SHORT},   {PATTERN_NAME, FILE_NONE},
    {PATTERN_ESCAPED, FILE_NONE}, {PATTERN_ESCAPED, FILE_SHORT}, {PATTERN_ESCAPED, FILE_WHOLE},
    {PATTERN_SYMBOL, FILE_NONE},  {PATTERN_SYMBOL, FILE_WHOLE},
};

/* Bytes that cannot stand in a rule become wildcards. */
static void append_glob(GString *rule, const char *text, const char *special)
{
    bool valid = g_utf8_validate(text, -1, NULL);
    for (; *text; text++) {
        if (strchr(special, *text))
            g_string_append_c(rule, '\\');
        bool unfit = g_ascii_iscntrl(*text) || (!valid && *text & 0x80);
        g_string_append_c(rule, unfit ? '?' : *text);
    }
}

static char *spell(struct function *function, struct spelling spelling)
{
    const char *name =
        spelling.pattern == PATTERN_SYMBOL ? function->symbol : function_name(function);
    g_autofree char *short_name = spelling.pattern == PATTERN_SHORT ? name_short(name) : NULL;
    GString *rule = g_string_new(NULL);
    append_glob(rule, short_name ? short_name : name,
                spelling.pattern == PATTERN_NAME ? "" : "*?\\");
    if (spelling.file != FILE_NONE) {
        g_string_append(rule, " in ");
        append_glob(rule, spelling.file == FILE_SHORT ? function->short_file : function->file,
                    "*?\\#\"' ");
    }
    if (function->callee)
        g_string_append(rule, " calls");
    return g_string_free(rule, false);
}

static struct selection *parse(const char *text)
{
    char *error = NULL;
    struct selection *selection = selection_parse("", text, strlen(text), &error);
    free(error);
    return selection;
}

/* A wildcard is refused even if it hits nothing else: the survey has not seen every function. */
static bool selects(const char *text, struct function *function)
{
    struct selection *selection = parse(text);
    if (!selection)
        return false;
    struct selection_function subject = function_subject(function);
    const struct selection_rule *rule = selection_match(selection, &subject);
    bool selected = rule && !rule->excludes && !rule->has_wildcard && rule->mode == SELECTION_AUTO;
    selection_free(selection);
    return selected;
}

/* Counts the functions that each rule of the text matches, in one pass over them. */
static unsigned *count_matches(const struct functions *functions, const char *text, unsigned rules)
{
    unsigned *counts = g_new0(unsigned, rules);
    g_autofree bool *matched = g_new(bool, rules);
    struct selection *selection = parse(text);
    for (guint index = 0; index < functions->all->len; index++) {
        struct selection_function subject = function_subject(functions->all->pdata[index]);
        memset(matched, 0, rules * sizeof *matched);
        selection_mark_matches(selection, &subject, matched);
        for (unsigned rule = 0; rule < rules; rule++)
            counts[rule] += matched[rule];
    }
    selection_free(selection);
    return counts;
}

/* Replaces a rule if this spelling selects fewer other functions. `match_counts` is how many
 * functions each selects.
 */
static void try_spelling(const struct functions *functions, const GPtrArray *rows,
                         struct spelling spelling, GPtrArray *rules, unsigned *match_counts)
{
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree guint *owners = g_new0(guint, rows->len);
    for (guint index = 0; index < rows->len; index++) {
        if (match_counts[index] == 1)
            continue;
        struct function *function = ((struct row *)rows->pdata[index])->function;
        g_autofree char *trial = spell(function, spelling);
        if (selects(trial, function)) {
            owners[trials->len] = index;
            g_string_append_printf(text, "%s\n", trial);
            g_ptr_array_add(trials, g_steal_pointer(&trial));
        }
    }
    if (!trials->len)
        return;
    g_autofree unsigned *counts = count_matches(functions, text->str, trials->len);
    for (guint trial = 0; trial < trials->len; trial++) {
        guint owner = owners[trial];
        if (!match_counts[owner] || counts[trial] < match_counts[owner]) {
            match_counts[owner] = counts[trial];
            g_free(rules->pdata[owner]);
            rules->pdata[owner] = g_strdup(trials->pdata[trial]);
        }
    }
}

GPtrArray *rules_for_rows(const struct functions *functions, const GPtrArray *rows)
{
    GPtrArray *rules = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(rules, rows->len);
    g_autofree unsigned *match_counts = g_new0(unsigned, rows->len);
    for (unsigned index = 0; index < G_N_ELEMENTS(spellings); index++)
        try_spelling(functions, rows, spellings[index], rules, match_counts);
    return rules;
}
