#include "cli/import/names.h"

#include "cli/import/prototype.h"
#include "selection/names/name.h"
#include "selection/names/symbol.h"
#include "selection/names/token.h"

#define EVERY_INSTANCE "here it matches every instance of the template"
#define EVERY_OVERLOAD "here it matches every overload"
#define NO_PARAMETERS "the tool matches a name with its parameters, so this matches none"
#define NO_TYPE "the tool matches a name with its return type, so this matches none"

static bool has_only(const char *text, const char *characters)
{
    return !text[strspn(text, characters)];
}

static bool is_plain(const char *name)
{
    while (is_word_character(*name) || is_wildcard(*name) || *name == ':')
        name++;
    return !*name;
}

/* Constructors, destructors and conversions have none. */
static bool has_return_type(const Prototype *prototype)
{
    g_autofree char *name = name_short(prototype->name);
    g_autofree char *scope = name_scope(name), *base = name_base(name), *class = name_base(scope);
    return !*scope || (*base != '~' && !prototype->is_conversion && !g_str_equal(base, class));
}

/* Fortran's names are in capitals for TAU, and in small letters for Score-P. */
static bool may_be_fortran(const char *name, enum foreign_tool tool)
{
    return is_plain(name) && !strpbrk(name, tool == FOREIGN_TAU ? G_CSET_a_2_z : G_CSET_A_2_Z);
}

/* A glob that ends in a name matches only where the tool spells no parameters. */
static void check_bare_name(Translation *translation, const Prototype *prototype,
                            enum foreign_tool tool)
{
    const char *name = prototype->name;
    bool scoped = strchr(name, ':'), fortran = may_be_fortran(name, tool);
    if (*prototype->type || !is_plain(name) || (scoped && !fortran))
        translation_leave_out(translation, NO_PARAMETERS);
    else if (tool == FOREIGN_SCOREP && scoped)
        translation_qualify(translation, "for Score-P this is Fortran; here it matches C++ too");
    else if (tool == FOREIGN_TAU && !fortran)
        translation_qualify(translation, "TAU matches a bare name only if the compiler puts in "
                                         "its probes; here it always matches");
}

/* The tool tries the start of a glob on the return type, and its end on the parameters. */
static void check_reach(Translation *translation, const Prototype *prototype,
                        enum foreign_tool tool)
{
    const char *name = prototype->name;
    bool wild = strpbrk(name, WILDCARDS);
    if (*prototype->type) {
        if (wild && !has_only(prototype->type, WILDCARDS " "))
            translation_qualify(translation, "here it matches whatever the return type is");
    } else if (is_wildcard(*name)) {
        if (!prototype->list && !strstr(name, "operator") &&
            (g_str_has_suffix(name, "::" ANY_RUN) || strchr(name, '<') ||
             prototype_type_word(name + 1)))
            translation_qualify(translation, "the tool also finds this in return and parameter "
                                             "types; here only the name counts");
    } else if (!wild) {
        if (prototype->list && has_return_type(prototype))
            translation_leave_out(translation, NO_TYPE);
    } else if (prototype->list ||
               (tool == FOREIGN_TAU ? !may_be_fortran(name, tool) : !!strpbrk(name, ":<"))) {
        translation_qualify(translation, "the tool tries its start on the return type, where "
                                         "there is one; here it starts at the name");
    }
}

static bool names_own_type(const char *start, const char *end)
{
    for (size_t length; start < end; start += length ? length : 1) {
        length = word_length(start);
        if (length && !is_digit(*start) && !prototype_type_word(start))
            return true;
    }
    return false;
}

/* The tools spell a template's parameters, as in Vec<T>, where a rule sees its arguments. Returns
 * whether the name has any. */
static bool append_name(GString *pattern, const char *name)
{
    bool generic = false;
    struct token_list tokens = token_list_read(name);
    for (struct token *token = tokens.first;
         token < tokens.end && token->kind != TOKEN_OPERATOR && !token_is(token, "operator");
         token++) {
        if (*token->source != '<' || !token_opens(token))
            continue;
        const char *open = token->source, *close = token->partner->source;
        if (names_own_type(open, close)) {
            g_string_append_len(pattern, name, open + 1 - name);
            g_string_append(pattern, ANY_RUN);
            name = close;
            generic = true;
        }
        token = token->partner;
    }
    token_list_free(tokens);
    g_string_append(pattern, name);
    return generic;
}

/* A rule's list has no wildcards. Fails unless each plainly stands for a blank or a pointer. */
static bool resolve_wildcards(Translation *translation, char *list, enum foreign_tool tool)
{
    bool has_pointer = false;
    for (char *next = list; (next = strpbrk(next, WILDCARDS));) {
        bool after_type = next > list && (is_word_character(next[-1]) || strchr(">*", next[-1]));
        bool after_comma = next > list && next[-1] == ',';
        if (is_word_character(next[1]) && *next == GLOB_ANY_ONE && (after_comma || after_type)) {
            *next = ' ';
        } else if (tool == FOREIGN_SCOREP && *next == GLOB_ANY_RUN && after_type &&
                   (!next[1] || next[1] == ',')) {
            *next = '*';
            has_pointer = true;
        } else {
            return false;
        }
    }
    if (has_pointer)
        translation_qualify(translation, "a star among the parameters is a wildcard for Score-P, "
                                         "and one pointer here");
    return true;
}

static void append_list(Translation *translation, GString *pattern, Prototype *prototype,
                        bool generic, enum foreign_tool tool)
{
    if (!prototype->tail) {
        if (!g_str_has_suffix(prototype->list, ANY_RUN))
            translation_leave_out(translation, "its parameter list is not closed");
        else if (!g_str_equal(prototype->list, ANY_RUN))
            translation_qualify(translation, EVERY_OVERLOAD);
        return;
    }
    const char *tail = g_strstrip(g_strdelimit(prototype->tail, WILDCARDS, ' '));
    bool in_c = tool == FOREIGN_TAU && g_str_equal(tail, "C");
    static const char *const qualifiers[] = {
        "", "const", "volatile", "const volatile", "&", "&&", "const &", "const &&", NULL};
    if (!in_c && !g_strv_contains(qualifiers, tail)) {
        translation_leave_out(translation, "no name has such text after its parameters");
        return;
    }
    bool any_list = g_str_equal(prototype->list, ANY_RUN);
    if (in_c || generic || (any_list && !*tail))
        return;
    if (any_list || resolve_wildcards(translation, prototype->list, tool))
        g_string_append_printf(pattern, "(%s)%s%s", prototype->list, *tail ? " " : "", tail);
    else
        translation_qualify(translation, EVERY_OVERLOAD);
}

/* Whether the glob picks functions only by their types or their language, which no rule can do. */
static bool lacks_name(const Prototype *prototype, enum foreign_tool tool)
{
    const char *name = prototype->name;
    size_t keyword = prototype_type_word(name);
    if (*prototype->type && (keyword || (tool == FOREIGN_TAU && g_str_equal(name, "C"))))
        return true;
    if (*prototype->type || prototype->list || prototype->has_bindings)
        return has_only(name, WILDCARDS);
    return !name[keyword];
}

Translation names_translate(const char *glob, enum foreign_tool tool)
{
    Translation translation = {0};
    g_auto(Prototype) prototype = prototype_read(glob, tool == FOREIGN_TAU);
    if (prototype.has_stray || lacks_name(&prototype, tool)) {
        translation_leave_out(&translation, "it has no function's name for a rule to match");
        return translation;
    }
    if (symbol_is_mangled(glob))
        translation_leave_out(&translation, "the tool tries this symbol on names, and finds none");

    g_autoptr(GString) pattern = g_string_new(NULL);
    bool generic = append_name(pattern, prototype.name) || prototype.has_bindings;
    if (generic)
        translation_qualify(&translation, prototype.list ? EVERY_INSTANCE ", and every overload"
                                                         : EVERY_INSTANCE);
    check_reach(&translation, &prototype, tool);
    if (prototype.list)
        append_list(&translation, pattern, &prototype, generic, tool);
    else if (!prototype.has_bindings && !is_wildcard(glob[strlen(glob) - 1]))
        check_bare_name(&translation, &prototype, tool);
    translation_spell_name(&translation, pattern->str);
    return translation;
}
