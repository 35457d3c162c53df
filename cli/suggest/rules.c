#include "cli/suggest/rules.h"

#include <stdlib.h>

#include "cli/model/path_suffix.h"
#include "selection/names/name.h"

enum pattern_form { PATTERN_SHORT, PATTERN_NAME, PATTERN_ESCAPED, PATTERN_SYMBOL };
enum file_form { FILE_NONE, FILE_BASE, FILE_SHORT };

/* The plainest first. Only the matcher knows what each selects, so each is tried on it. */
static const struct spelling {
    enum pattern_form pattern;
    enum file_form file;
} spellings[] = {
    {PATTERN_SHORT, FILE_NONE},  {PATTERN_SHORT, FILE_BASE},   {PATTERN_SHORT, FILE_SHORT},
    {PATTERN_NAME, FILE_NONE},   {PATTERN_ESCAPED, FILE_NONE}, {PATTERN_ESCAPED, FILE_SHORT},
    {PATTERN_SYMBOL, FILE_NONE}, {PATTERN_SYMBOL, FILE_SHORT},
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

/* The length of the folder that holds all of the program's own files, with its last slash. */
static size_t root_length(const struct functions *functions)
{
    const char *first = NULL;
    size_t length = 0;
    for (guint index = 0; index < functions->all->len; index++) {
        const struct function *function = functions->all->pdata[index];
        if (function->in_system_header || function->callee || !*function->file)
            continue;
        size_t common = 0;
        while (function->file[common] &&
               (!first || (common < length && function->file[common] == first[common])))
            common++;
        first = first ? first : function->file;
        length = common;
    }
    while (length && first[length - 1] != '/')
        length--;
    return length;
}

static const char *file_of(const struct function *function, enum file_form form, size_t root)
{
    if (form == FILE_BASE)
        return path_suffix_longer(function->file, strchr(function->file, 0));
    bool is_own = !function->in_system_header && !function->callee && *function->file;
    return is_own ? MAX(function->short_file, function->file + root) : function->short_file;
}

static char *spell(struct function *function, struct spelling spelling, size_t root)
{
    const char *name =
        spelling.pattern == PATTERN_SYMBOL ? function->symbol : function_name(function);
    g_autofree char *short_name = spelling.pattern == PATTERN_SHORT ? name_short(name) : NULL;
    GString *rule = g_string_new(NULL);
    append_glob(rule, short_name ? short_name : name,
                spelling.pattern == PATTERN_NAME ? "" : "*?\\");
    if (spelling.file != FILE_NONE) {
        g_string_append(rule, " in ");
        append_glob(rule, file_of(function, spelling.file, root), "*?\\#\"' ");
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

/* The functions that each rule of the text matches, in one pass over them. */
static GPtrArray *find_matches(const struct functions *functions, const char *text, unsigned rules)
{
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned rule = 0; rule < rules; rule++)
        g_ptr_array_add(all, g_ptr_array_new());
    g_autofree bool *matched = g_new0(bool, rules);
    struct selection *selection = parse(text);
    for (guint index = 0; index < functions->all->len; index++) {
        if (((struct function *)functions->all->pdata[index])->part)
            continue;
        struct selection_function subject = function_subject(functions->all->pdata[index]);
        selection_mark_matches(selection, &subject, matched);
        for (bool *hit = matched; (hit = memchr(hit, true, matched + rules - hit));) {
            *hit = false;
            g_ptr_array_add(all->pdata[hit - matched], functions->all->pdata[index]);
        }
    }
    selection_free(selection);
    return all;
}

static void rule_clear(struct rule *rule)
{
    g_free(rule->text);
    g_ptr_array_unref(rule->matches);
}

static void rule_free(void *rule)
{
    rule_clear(rule);
    g_free(rule);
}

/* Replaces a rule if this spelling selects fewer other functions. */
static void try_spelling(const struct functions *functions, const GPtrArray *rows,
                         struct spelling spelling, GPtrArray *rules)
{
    size_t root = root_length(functions);
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint index = 0; index < rows->len; index++) {
        struct rule *rule = rules->pdata[index];
        if (rule->matches->len == 1)
            continue;
        struct function *function = ((struct row *)rows->pdata[index])->function;
        g_autofree char *trial = spell(function, spelling, root);
        if (selects(trial, function)) {
            g_ptr_array_add(owners, rule);
            g_string_append_printf(text, "%s\n", trial);
            g_ptr_array_add(trials, g_steal_pointer(&trial));
        }
    }
    if (!trials->len)
        return;
    g_autoptr(GPtrArray) all = find_matches(functions, text->str, trials->len);
    for (guint trial = 0; trial < trials->len; trial++) {
        struct rule *rule = owners->pdata[trial];
        GPtrArray *matches = all->pdata[trial];
        if (!rule->text || matches->len < rule->matches->len) {
            rule_clear(rule);
            *rule = (struct rule){g_strdup(trials->pdata[trial]), g_ptr_array_ref(matches)};
        }
    }
}

GPtrArray *rules_for_rows(const struct functions *functions, const GPtrArray *rows)
{
    GPtrArray *rules = g_ptr_array_new_with_free_func(rule_free);
    for (guint index = 0; index < rows->len; index++) {
        struct rule *rule = g_new0(struct rule, 1);
        rule->matches = g_ptr_array_new();
        g_ptr_array_add(rules, rule);
    }
    for (unsigned index = 0; index < G_N_ELEMENTS(spellings); index++)
        try_spelling(functions, rows, spellings[index], rules);
    return rules;
}
