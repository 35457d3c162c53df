#include "plugin/select/choice.h"

#include "plugin/support/hash.h"
#include "plugin/support/port.h"

namespace
{

selection *rules;
const char *rules_path;

struct source_file {
    const char *spelled, *resolved;
};

/* Absolute, and without "." or "..", but with links as the build named them. */
char *tidy_path(const char *path)
{
    char *whole = IS_ABSOLUTE_PATH(path) ? xstrdup(path) : concat(getpwd(), "/", path, NULL);
    char *end = whole;
    for (const char *part = whole; *part;) {
        size_t length = 1 + strcspn(part + 1, "/");
        if (length == 3 && strncmp(part, "/..", length) == 0) {
            while (end > whole && *--end != '/')
                continue;
        } else if (strncmp(part, "/.", length) != 0) {
            memmove(end, part, length);
            end += length;
        }
        part += length;
    }
    *end = '\0';
    return whole;
}

source_file file_named(const char *path)
{
    static id_map<source_file> *files = new id_map<source_file>;
    bool is_known;
    source_file &file = files->get_or_insert(hasher().add_text(path).result(), &is_known);
    if (!is_known) {
        char *resolved = lrealpath(path);
        file = {tidy_path(path), tidy_path(resolved)};
        free(resolved);
    }
    return file;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *identifier_of(tree decl)
{
    constexpr char prefix[] = "__builtin_";
    const char *name = DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
    bool is_builtin = TREE_CODE(decl) == FUNCTION_DECL && fndecl_built_in_p(decl);
    return is_builtin && starts_with(name, prefix) ? name + strlen(prefix) : name;
}

bool is_structor(tree decl)
{
    return DECL_CXX_CONSTRUCTOR_P(decl) || DECL_CXX_DESTRUCTOR_P(decl);
}

const char *symbol_of(tree decl)
{
    const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    return symbol + (symbol[0] == '*');
}

/* Variants that only call another variant, which has the body. */
bool is_forwarding_variant(tree decl)
{
    const char *name = identifier_of(decl);
    bool is_variant = is_structor(decl) && name[strlen("__ct")] == '_';
    return is_variant && (starts_with(name, "__dt_del") || !DECL_ABSTRACT_ORIGIN(decl));
}

/* A defaulted operator<=> brings an operator== with it. */
bool is_implicit_member(tree decl)
{
    const char *name = identifier_of(decl);
    return DECL_ARTIFICIAL(decl) &&
           (is_structor(decl) || strcmp(name, "operator=") == 0 || strcmp(name, "operator==") == 0);
}

bool is_compiler_made(tree decl)
{
    if (lang_GNU_Fortran() && MAIN_NAME_P(DECL_ASSEMBLER_NAME(decl)))
        return true;
    return is_forwarding_variant(decl) ||
           (DECL_ARTIFICIAL(decl) && !DECL_LAMBDA_FUNCTION_P(decl) && !is_implicit_member(decl));
}

/* Spares most C++ functions their demangling. */
bool may_be_selected(tree decl, bool in_system_header)
{
    tree name = is_structor(decl) ? TYPE_IDENTIFIER(DECL_CONTEXT(decl)) : DECL_NAME(decl);
    if (!lang_GNU_CXX() || !name || IDENTIFIER_ANON_P(name) || fndecl_built_in_p(decl) ||
        (DECL_ASSEMBLER_NAME_SET_P(decl) &&
         IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl))[0] == '*'))
        return true;
    const char *text = IDENTIFIER_POINTER(name);
    return starts_with(text, "operator") || starts_with(text, "__conv_op") ||
           selection_may_select(rules, text, in_system_header);
}

/* As gdb has it: module::procedure::internal. */
char *fortran_name(tree decl)
{
    if (tree host = decl_function_context(decl))
        return reconcat(nullptr, fortran_name(host), "::", identifier_of(decl), NULL);
    const char *symbol = symbol_of(decl);
    const char *infix = starts_with(symbol, "__") ? strstr(symbol, "_MOD_") : nullptr;
    if (!infix)
        return xstrdup(identifier_of(decl));
    return xasprintf("%.*s::%s", int(infix - symbol - 2), symbol + 2, identifier_of(decl));
}

} // namespace

void load_selection(const char *path)
{
    char *fault = nullptr;
    rules_path = path;
    if (!(rules = selection_read(path, &fault))) {
        fprintf(stderr, "%s\n", fault);
        fatal_error(UNKNOWN_LOCATION, "selprof: the selection cannot be used");
    }
}

const char *selection_path()
{
    return rules_path;
}

const selection *loaded_selection()
{
    return rules;
}

choice::choice(tree decl, role seen_as) : is_callee(seen_as == CALLEE)
{
    if (!rules)
        return;
    tree coroutine = lang_GNU_CXX() ? coroutine_of(decl) : NULL_TREE;
    /* The part that destroys a coroutine calls the part that resumes it. */
    if (coroutine && strstr(symbol_of(decl), ".destroy"))
        return;
    is_coroutine_body = coroutine;
    decl = coroutine ? coroutine : decl;
    facts.in_system_header =
        in_system_header_at(expansion_point_location(DECL_SOURCE_LOCATION(decl)));
    facts.in_system_header |= is_callee && DECL_ARTIFICIAL(decl);
    if ((!is_callee && is_compiler_made(decl)) || !may_be_selected(decl, facts.in_system_header))
        return;
    name(decl);
    locate(decl);
    rule = selection_match(rules, &facts);
    if (rule && (rule->excludes || (is_callee && !rule->calls)))
        rule = nullptr;
    /* No exit can follow a call that returns twice. */
    if (rule)
        mode = is_callee && flags_from_decl_or_type(decl) & ECF_RETURNS_TWICE
                   ? SELECTION_COUNT
                   : port::mode_of(*rule);
}

choice::~choice()
{
    free(own_name);
    free(own_symbol);
}

void choice::name(tree decl)
{
    facts.fortran = lang_GNU_Fortran();
    facts.implicit = is_implicit_member(decl);
    /* Asking for a nested function's symbol would number it, and so change the object. */
    bool has_symbol =
        lang_GNU_CXX() || (DECL_ASSEMBLER_NAME_SET_P(decl) && !decl_function_context(decl));
    facts.symbol = has_symbol ? symbol_of(decl) : identifier_of(decl);
    if (facts.fortran) {
        own_name = fortran_name(decl);
    } else if (lang_GNU_CXX()) {
        facts.symbol = own_symbol = xstrndup(facts.symbol, strcspn(facts.symbol, "."));
        is_demangled = (own_name = cplus_demangle_v3(facts.symbol, DEMANGLE_IN_FULL));
    }
    facts.name = own_name ? own_name : identifier_of(decl);

    for (tree scope = decl; is_demangled && scope; scope = get_containing_scope(scope)) {
        /* The C++ front end's DECL_NAMESPACE_INLINE_P. */
        if (TREE_CODE(scope) == NAMESPACE_DECL && TREE_LANG_FLAG_0(scope))
            inline_namespaces.safe_push(identifier_of(scope));
    }
    inline_namespaces.safe_push(nullptr);
    facts.inline_namespaces = inline_namespaces.address();
}

void choice::locate(tree decl)
{
    is_local = !is_callee && !TREE_PUBLIC(decl);
    if (is_callee && DECL_SOURCE_LOCATION(decl) <= BUILTINS_LOCATION) {
        facts.file = "";
        is_shared = true;
        return;
    }
    expanded_location place = expand_location(DECL_SOURCE_LOCATION(decl));
    source_file file = file_named(place.file ? place.file : main_input_filename);
    facts.file = file.resolved;
    facts.spelled_file = file.spelled;
    line = place.line;
    has_vague_linkage = DECL_COMDAT(decl) && TREE_PUBLIC(decl);
    is_shared =
        is_callee || has_vague_linkage || file.resolved != file_named(main_input_filename).resolved;
}

uint64_t choice::id() const
{
    /* Each file may have a declaration of its own. */
    if (is_callee)
        return hasher().add_text(facts.name).result();
    /* The linker takes an inline function for one, even from two copies of its header. */
    const char *file = has_vague_linkage ? lbasename(facts.file) : facts.file;
    return hasher().add_text(facts.name).add_text(file).add(line).result();
}
