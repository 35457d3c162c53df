#include "plugin/select/naming.h"

#include "plugin/select/source_name.h"
#include "selection/names/name.h"
#include "selection/names/symbol.h"

namespace
{

/* In bytes. Template arguments can double a name's length at each level of nesting, so a name
 * that is longer than the first limit is abbreviated to the second. */
constexpr size_t LONGEST_DEMANGLED = 32 * 1024, LONGEST_ABBREVIATED = 1024;
constexpr size_t LONGEST_SPARE = 120;

/* A rule may spell a longer name out. It can leave out default arguments, and so be shorter. */
constexpr size_t NAME_BYTES_PER_RULE_BYTE = 8;

tree outermost_function(tree decl)
{
    while (tree host = decl_function_context(decl))
        decl = host;
    return decl;
}

/* A function with C linkage has no namespace in its symbol, nor has anything local to it. In
 * a mangled symbol, each further 'Z' stands for an enclosing function. */
bool hides_scope(const char *symbol)
{
    return !symbol_is_mangled(symbol) || ISDIGIT(symbol[1 + strspn(symbol + 1, "Z")]);
}

/* "procedure::internal" */
char *fortran_procedure_path(tree decl)
{
    tree host = decl_function_context(decl);
    if (!host)
        return xstrdup(identifier_of(decl));
    char *outer = fortran_procedure_path(host);
    return reconcat(outer, outer, "::", identifier_of(decl), NULL);
}

} // namespace

const char *symbol_of(tree decl)
{
    const char *symbol = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    return symbol + (symbol[0] == '*');
}

naming::~naming()
{
    free(name);
    free(symbol);
    free(scoped_name);
}

void naming::describe(tree function, const selection *rules, selection_function &facts)
{
    decl = function;
    facts.fortran = lang_GNU_Fortran();
    /* Asking for a nested function's symbol would number it, and so change the object. */
    bool has_symbol = DECL_ASSEMBLER_NAME_SET_P(decl) && !decl_function_context(decl);
    if (lang_GNU_CXX())
        describe_cxx(rules);
    else if (facts.fortran)
        describe_fortran();
    optional_scopes.safe_push(nullptr);

    facts.name = name ? name : identifier_of(decl);
    facts.symbol = symbol ? symbol : has_symbol ? symbol_of(decl) : identifier_of(decl);
    facts.scoped_name = scoped_name;
    facts.optional_scopes = optional_scopes.address();
}

void naming::describe_cxx(const selection *rules)
{
    slice unsuffixed = symbol_without_suffix(symbol_of(decl));
    symbol = xstrndup(unsuffixed.start, unsuffixed.length);
    if (symbol_is_mangled(symbol)) {
        size_t longest_named = NAME_BYTES_PER_RULE_BYTE * selection_longest_rule(rules);
        name = name_of_cxx_symbol(symbol, MAX(LONGEST_DEMANGLED, longest_named));
        is_demangled = name;
        is_abbreviated = !name;
    }
    if (is_abbreviated) {
        name = source_name(decl, LONGEST_ABBREVIATED);
    } else if (hides_scope(symbol) && !fndecl_built_in_p(decl)) {
        char *scope = source_scope(outermost_function(decl), LONGEST_ABBREVIATED);
        if (*scope)
            scoped_name = name_within(scope, name ? name : identifier_of(decl));
        free(scope);
    }

    for (tree scope = decl; scope; scope = get_containing_scope(scope)) {
        if (is_inline_namespace(scope) && DECL_NAME(scope))
            optional_scopes.safe_push(identifier_of(scope));
    }
}

/* As gdb has it: module::procedure::internal. The symbol tells the module even of a procedure that
 * is only called here, but not with bind(C), and it need not tell the submodule. */
void naming::describe_fortran()
{
    tree outermost = outermost_function(decl);
    char *path = fortran_procedure_path(decl);
    if (symbol_is_fortran(symbol_of(outermost))) {
        char *procedure = name_of_fortran_symbol(symbol_of(outermost));
        char *module = name_scope(procedure);
        name = name_within(module, path);
        free(module);
        free(procedure);
    } else {
        name = xstrdup(path);
    }

    tree unit = DECL_CONTEXT(outermost);
    if (unit && TREE_CODE(unit) == NAMESPACE_DECL) {
        /* The front end calls a submodule "module.submodule". */
        const char *module = identifier_of(unit), *dot = strchr(module, '.');
        if (dot) {
            scoped_name = xasprintf("%.*s::%s::%s", int(dot - module), module, dot + 1, path);
            optional_scopes.safe_push(dot + 1);
        } else if (!symbol_is_fortran(symbol_of(outermost))) {
            scoped_name = name_within(module, path);
        }
    }
    free(path);
}

const char *naming::identity() const
{
    if (is_abbreviated)
        return symbol_of(DECL_ORIGIN(decl));
    return name ? name : identifier_of(decl);
}

/* Nearly all that has been added to the mangling since 2018 is for C++20 and later. */
char *naming::spare_name() const
{
    bool is_recent = strncmp(lang_hooks.name, "GNU C++2", strlen("GNU C++2")) == 0;
    return is_demangled && is_recent ? source_name(decl, LONGEST_SPARE) : nullptr;
}
