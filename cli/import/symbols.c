#include "cli/import/symbols.h"

#include "selection/names/name.h"
#include "selection/names/symbol.h"

static void add(GArray *translations, const char *glob, const char *remark)
{
    Translation translation = {.remark = remark};
    translation_spell_name(&translation, glob);
    for (guint index = 0; index < translations->len; index++)
        if (!g_strcmp0(g_array_index(translations, Translation, index).glob, translation.glob)) {
            translation_clear(&translation);
            return;
        }
    g_array_append_val(translations, translation);
}

/* Adds a glob that starts with _Z for each way in which the start of `glob` can match `prefix`, the
 * part of "_Z" that is not matched yet. */
static void add_mangled(GArray *translations, const char *glob, const char *prefix)
{
    if (!*prefix) {
        g_autofree char *mangled = g_strconcat("_Z", glob, NULL);
        add(translations, mangled, NULL);
    } else if (*glob == GLOB_ANY_RUN) {
        add_mangled(translations, glob, prefix + 1);
        add_mangled(translations, glob + 1, prefix);
    } else if (*glob == GLOB_ANY_ONE || *glob == *prefix) {
        add_mangled(translations, glob + 1, prefix + 1);
    }
}

/* In C the symbol is the name. Fortran's are __module_MOD_name, and name_ outside a module. */
static void add_unmangled(GArray *translations, const char *glob)
{
    g_autofree char *procedure = name_of_fortran_symbol(glob);
    const char *name = procedure ? procedure : glob;
    const char *remark = NULL;
    if (g_str_has_suffix(name, "_"))
        remark = "here it is tried on names, which in Fortran lack the symbol's last underscore";
    else if (*name == '_')
        remark = "here it is not tried on the symbols of Fortran's modules";
    else if (!g_str_has_suffix(name, ANY_RUN))
        remark = "here it is also tried on the ends of C++ names";
    add(translations, name, remark);
}

/* GCC's symbol for an internal procedure of Fortran, or a nested function of C, is NAME.NUMBER.
 * A rule knows that function by NAME, as its symbol and as its base name. */
static void add_nested(GArray *translations, const char *glob, const char *dot)
{
    static const char remark[] = "here it also matches a function of that name that is not nested";
    g_autofree char *name = g_strndup(glob, dot - glob);
    add(translations, name, remark);
    if (strpbrk(name, WILDCARDS) && *name != GLOB_ANY_RUN) {
        g_autofree char *in_host = g_strconcat(ANY_RUN "::", name, NULL);
        add(translations, in_host, remark);
    }
}

static bool is_number_suffix(const char *text)
{
    return text[0] == '.' && text[1] && !text[1 + strspn(text + 1, G_CSET_DIGITS WILDCARDS)];
}

void symbols_translate(GArray *translations, const char *glob)
{
    const char *infix = strstr(glob, SYMBOL_MODULE_INFIX); /* a submodule's dot is before it */
    const char *end = glob;
    while (is_word_character(*end) || is_wildcard(*end) || (*end == '.' && infix && end < infix))
        end++;
    if (is_number_suffix(end) && end > glob + strspn(glob, WILDCARDS) && !symbol_is_mangled(glob) &&
        !infix) {
        add_nested(translations, glob, end);
    } else if (*end) {
        Translation translation = {0};
        translation_leave_out(&translation, *end == '.' ? "a clone is part of its function here"
                                                        : "it follows MANGLED, but is no symbol");
        g_array_append_val(translations, translation);
    } else if (!strpbrk(glob, WILDCARDS) || symbol_is_mangled(glob) || g_str_equal(glob, ANY_RUN)) {
        add(translations, glob, NULL);
    } else {
        add_unmangled(translations, glob);
        if (!infix)
            add_mangled(translations, glob, "_Z");
    }
}
