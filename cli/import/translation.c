#include "cli/import/translation.h"

#include <stdlib.h>

#include "cli/base/text.h"
#include "selection/selection.h"

void translation_clear(Translation *translation)
{
    g_free(translation->glob);
}

void translation_leave_out(Translation *translation, const char *remark)
{
    if (!translation->left_out)
        translation->remark = remark;
    translation->left_out = true;
}

void translation_qualify(Translation *translation, const char *remark)
{
    if (!translation->remark)
        translation->remark = remark;
}

void translation_append(GString *glob, char character)
{
    if (character != GLOB_ANY_RUN || !glob->len || glob->str[glob->len - 1] != GLOB_ANY_RUN)
        g_string_append_c(glob, character);
}

/* Stars need no escape from `pointers` on, where a parameter list starts. */
static void spell(Translation *translation, const char *glob, const char *pointers, bool quoted)
{
    g_autoptr(GString) text = g_string_new(quoted ? "\"" : "");
    for (const char *next = glob; *next; next++) {
        bool is_pointer = *next == '*' && pointers && next > pointers;
        if ((strchr("*?\\#", *next) && !is_pointer) || starts_with(next, "\u2026"))
            g_string_append_c(text, '\\');
        g_string_append_c(text, is_wildcard(*next) ? (*next == GLOB_ANY_RUN ? '*' : '?') : *next);
    }
    g_string_append(text, quoted ? "\"" : "");
    g_autofree char *printable = text_printable(text->str);
    if (strchr(glob, '"') || !g_str_equal(printable, text->str))
        *translation = (Translation){
            .left_out = true, .remark = "it has a quote, an unseen character or a stray byte"};
    else
        translation->glob = g_steal_pointer(&printable);
}

static bool parses_as_rule(const char *text)
{
    char *message;
    struct selection *selection = selection_parse("", text, strlen(text), &message);
    bool parses = selection && selection_rule_count(selection) == 1 &&
                  !selection_rule_at(selection, 0)->excludes;
    selection_free(selection);
    free(message);
    return parses;
}

void translation_spell_name(Translation *translation, const char *glob)
{
    spell(translation, glob, strchr(glob, '('), strpbrk(glob, " '"));
    if (translation->glob && !parses_as_rule(translation->glob)) {
        g_clear_pointer(&translation->glob, g_free);
        translation_leave_out(translation, "it is no pattern for a function's name");
    }
}

void translation_spell_file(Translation *translation, const char *glob)
{
    /* A bare word could pass for an option. */
    spell(translation, glob, NULL, strpbrk(glob, " '+=") || !strpbrk(glob, "./" WILDCARDS));
}
