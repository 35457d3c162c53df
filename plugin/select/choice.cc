#include "plugin/select/choice.h"

#include "plugin/select/source_name.h"
#include "plugin/support/hash.h"
#include "plugin/support/port.h"
#include "selection/base/text.h"

namespace
{

selection *rules;
const char *rules_path, *own_path;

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
    /* A procedure with ENTRY statements has its body in a "master" that all its entries call. */
    if (lang_GNU_Fortran() &&
        (MAIN_NAME_P(DECL_ASSEMBLER_NAME(decl)) || starts_with(identifier_of(decl), "master.")))
        return true;
    return is_forwarding_variant(decl) ||
           (DECL_ARTIFICIAL(decl) && !DECL_LAMBDA_FUNCTION_P(decl) && !is_implicit_member(decl));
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

void set_plugin_path(const char *path)
{
    own_path = path;
}

const char *plugin_path()
{
    return own_path;
}

const char *selection_path()
{
    return rules_path;
}

const selection *loaded_selection()
{
    return rules;
}

choice::choice(tree decl, role seen_as) : body_uid(DECL_UID(decl)), is_callee(seen_as == CALLEE)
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
    if ((!is_callee && is_compiler_made(decl)) ||
        (facts.in_system_header && !selection_reaches_system_headers(rules)))
        return;
    facts.implicit = is_implicit_member(decl);
    names.describe(decl, rules, facts);
    locate(decl);
    rule = selection_match(rules, &facts);
    if (rule && (rule->excludes || (is_callee && !rule->calls)))
        rule = nullptr;
    returns_twice = is_callee && flags_from_decl_or_type(decl) & ECF_RETURNS_TWICE;
    if (rule)
        mode = returns_twice ? SELECTION_COUNT : port::mode_of(*rule);
}

void choice::locate(tree decl)
{
    is_local = !is_callee && !TREE_PUBLIC(decl);
    if (is_callee && DECL_SOURCE_LOCATION(decl) <= BUILTINS_LOCATION) {
        facts.file = file.resolved = "";
        is_shared = true;
        return;
    }
    expanded_location location = expand_location(DECL_SOURCE_LOCATION(decl));
    file = source_file_named(location.file ? location.file : main_input_filename);
    facts.file = file.resolved;
    facts.spelled_file = file.spelled;
    facts.mapped_file = file.mapped;
    last_line = line = location.line;
    if (const function *body = is_callee ? nullptr : DECL_STRUCT_FUNCTION(decl))
        last_line = MAX(line, unsigned(LOCATION_LINE(body->function_end_locus)));
    has_vague_linkage = DECL_COMDAT(decl) && TREE_PUBLIC(decl);
    is_shared = is_callee || has_vague_linkage ||
                file.resolved != source_file_named(main_input_filename).resolved;
}

uint64_t choice::id() const
{
    hasher hash;
    hash.add_text(names.identity());
    /* A callee's id leaves out its location, as each file may have its own declaration. */
    if (is_callee)
        return hash.result();
    /* The linker takes an inline function for one, even from two copies of its header. */
    if (has_vague_linkage)
        hash.add_text(lbasename(file.resolved));
    else if (is_shared)
        hash.add(header_id(file));
    else
        hash.add_text(file.recorded());
    return hash.add(line).result();
}
