#include "cli/formats/common/shorten.h"

#include <stdbool.h>
#include <string.h>

#include "cli/base/text.h"
#include "selection/names/name.h"

/* The length of "operator<<" or the like at this place, whose brackets are not brackets; or 0. */
static size_t operator_length(const char *name, const char *place)
{
    static const char *const signs[] = {"()", "<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=", ">=",  "->",  "<",   ">",   ""};
    size_t length = strlen("operator");
    if (*place != 'o' || strncmp(place, "operator", length) ||
        (place > name && (g_ascii_isalnum(place[-1]) || place[-1] == '_')) ||
        g_ascii_isalnum(place[length]) || place[length] == '_')
        return 0;
    const char *const *sign = signs;
    while (strncmp(place + length, *sign, strlen(*sign)))
        sign++;
    return length + strlen(*sign);
}

/* Replaces the template arguments that lie within `kept` other lists. */
static void fold_templates(GString *name, unsigned kept)
{
    g_autofree char *whole = g_strdup(name->str);
    g_string_truncate(name, 0);
    unsigned depth = 0;
    for (const char *next = whole; *next;) {
        size_t length = operator_length(whole, next);
        if (!length && *next == '>' && depth)
            depth--;
        if (depth <= kept)
            g_string_append_len(name, next, MAX(length, 1));
        if (!length && *next == '<' && depth++ == kept)
            g_string_append_c(name, '*');
        next += MAX(length, 1);
    }
}

/* The end of a qualified name says most. Cuts at a `::` outside brackets where it can. */
static char *keep_tail(const char *name, unsigned width)
{
    const char *tail = strchr(name, 0), *scope = NULL;
    int depth = 0;
    while (tail > name && text_width(g_utf8_prev_char(tail)) < width) {
        tail = g_utf8_prev_char(tail);
        depth += (*tail == ')') - (*tail == '(');
        if (!depth && g_str_has_prefix(tail, "::"))
            scope = tail;
    }
    return g_strconcat("*", scope ? scope : tail + strspn(tail, ":"), NULL);
}

char *shorten_name(const char *name, unsigned width)
{
    /* Parameters stay whole or go, since in their list `*` is no wildcard. */
    static const struct step {
        unsigned template_levels;
        bool parameters;
    } steps[] = {{G_MAXUINT, true}, {1, true}, {0, true}, {1, false}, {0, false}};

    if (text_width(name) <= width)
        return g_strdup(name);
    g_autofree char *qualified = name_qualified(name);
    g_autofree char *opening = g_strconcat(qualified, "(", NULL);
    const char *found = strstr(name, opening);
    const char *parameters = found ? found + strlen(qualified) : "";
    g_autoptr(GString) shorter = g_string_new(NULL);
    for (const struct step *step = steps; step < steps + G_N_ELEMENTS(steps); step++) {
        g_string_assign(shorter, qualified);
        g_string_replace(shorter, "[abi:cxx11]", "", 0);
        fold_templates(shorter, step->template_levels);
        g_string_append(shorter, step->parameters ? parameters : "");
        if (text_width(shorter->str) <= width)
            return g_strdup(shorter->str);
    }
    return keep_tail(shorter->str, width);
}
