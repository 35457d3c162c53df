#include "cli/import/symbols.h"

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

/* Adds a glob that starts with _Z for each way in which `glob` can match what is left of it. */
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
    g_autoptr(GString) name = g_string_new(glob);
    if (g_string_replace(name, "_MOD_", "::", 1) && starts_with(glob, "__"))
        g_string_erase(name, 0, 2);
    const char *remark = NULL;
    if (g_str_has_suffix(name->str, "_"))
        remark = "here it is tried on names, which in Fortran lack the symbol's last underscore";
    else if (*name->str == '_')
        remark = "here it is not tried on the symbols of Fortran's modules";
    else if (!g_str_has_suffix(name->str, ANY_RUN))
        remark = "here it is also tried on the ends of C++ names";
    add(translations, name->str, remark);
}

void symbols_translate(GArray *translations, const char *glob)
{
    const char *end = glob;
    while (is_word_character(*end) || is_wildcard(*end))
        end++;
    if (*end) {
        Translation translation = {0};
        translation_leave_out(&translation, *end == '.' ? "a clone is part of its function here"
                                                        : "it follows MANGLED, but is no symbol");
        g_array_append_val(translations, translation);
    } else if (!strpbrk(glob, WILDCARDS) || symbol_is_mangled(glob) || g_str_equal(glob, ANY_RUN)) {
        add(translations, glob, NULL);
    } else {
        add_unmangled(translations, glob);
        if (!strstr(glob, "_MOD_"))
            add_mangled(translations, glob, "_Z");
    }
}
