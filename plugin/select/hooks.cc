#include "plugin/select/hooks.h"

#include "plugin/select/choice.h"
#include "plugin/support/declarations.h"
#include "plugin/support/hash.h"
#include "plugin/support/roots.h"

namespace
{

vec<tree> declared;

uint64_t key_of(const char *name)
{
    return hasher().add_text(name).result();
}

/* By name, each null until it has been looked for. */
id_map<tree> &hooks()
{
    static id_map<tree> *named;
    if (named)
        return *named;
    named = new id_map<tree>;
    const selection *rules = loaded_selection();
    for (size_t index = 0; rules && index < selection_rule_count(rules); index++) {
        const selection_rule *rule = selection_rule_at(rules, index);
        if (rule->counter)
            named->put(key_of(rule->counter), NULL_TREE);
        if (rule->probes) {
            named->put(key_of(rule->start_probe), NULL_TREE);
            named->put(key_of(rule->end_probe), NULL_TREE);
        }
    }
    return *named;
}

/* The name by which a rule can mean it: as at file scope, or else as the linker has it. */
const char *plain_name(tree decl)
{
    tree scope = DECL_CONTEXT(decl);
    while (scope && TREE_CODE(scope) == NAMESPACE_DECL && !DECL_NAME(scope))
        scope = DECL_CONTEXT(scope);
    if (DECL_NAME(decl) && (!scope || TREE_CODE(scope) == TRANSLATION_UNIT_DECL))
        return IDENTIFIER_POINTER(DECL_NAME(decl));
    if (!TREE_PUBLIC(decl) || !DECL_ASSEMBLER_NAME_SET_P(decl))
        return "";
    return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
}

/* In place of a probe's number of pointers. */
constexpr unsigned AS_COUNTER = 0;

bool can_be_called(tree hook, unsigned pointers)
{
    unsigned count = 0;
    tree type;
    function_args_iterator parameters;
    FOREACH_FUNCTION_ARGS(TREE_TYPE(hook), type, parameters)
    {
        if (!VOID_TYPE_P(type) && (!POINTER_TYPE_P(type) || ++count > pointers))
            return false;
    }
    tree result = TREE_TYPE(TREE_TYPE(hook));
    if (pointers == AS_COUNTER)
        return INTEGRAL_TYPE_P(result) && TYPE_PRECISION(result) == 64;
    return (!count || count == pointers) && !AGGREGATE_TYPE_P(result);
}

/* Without a prototype, so that LTO has no quarrel with the definition's. */
tree declare_hook(const char *name, tree result)
{
    tree hook = build_fn_decl(name, build_function_type(result, NULL_TREE));
    SET_DECL_ASSEMBLER_NAME(hook, DECL_NAME(hook));
    return hook;
}

tree look_for(const char *name, unsigned pointers)
{
    auto_vec<tree> candidates;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        candidates.safe_push(node->decl);
    }
    candidates.safe_splice(declared);
    tree unfit = NULL_TREE;
    for (tree candidate : candidates) {
        if (strcmp(plain_name(candidate), name) != 0)
            continue;
        if (can_be_called(candidate, pointers))
            return candidate;
        unfit = candidate;
    }
    if (!unfit)
        return declare_hook(name, pointers == AS_COUNTER ? uint64_type_node : void_type_node);
    if (pointers == AS_COUNTER)
        error_at(DECL_SOURCE_LOCATION(unfit),
                 "selprof: %s names %qs as a counter, so it must be %<uint64_t %s(void)%>",
                 selection_path(), name, name);
    else
        error_at(DECL_SOURCE_LOCATION(unfit),
                 "selprof: %s names %qs as a probe, so it must return %<void%>, and take either no "
                 "argument or %qs",
                 selection_path(), name,
                 pointers == 1 ? "const struct selprof_function *" : "void *, void *");
    return error_mark_node;
}

} // namespace

bool is_hook(tree decl)
{
    return !hooks().is_empty() && hooks().get(key_of(plain_name(decl)));
}

void note_hook(tree decl)
{
    if (!is_hook(decl))
        return;
    declared.safe_push(keep_alive(decl));
    /* C++ keeps the body of an inline function only if something seems to use it. */
    if (DECL_DECLARED_INLINE_P(decl))
        TREE_USED(decl) = true;
    if (flag_generate_lto)
        forbid_inlining(decl);
}

tree find_hook(const char *name, unsigned pointers)
{
    tree &hook = *hooks().get(key_of(name));
    if (!hook && (hook = keep_alive(look_for(name, pointers))) != error_mark_node)
        allow_in_transactions(hook);
    if (hook == error_mark_node)
        return NULL_TREE;
    /* A real call keeps the optimisers from doing a function's work before it starts. But an
     * inline definition in C may be all that there is. */
    if (!DECL_EXTERNAL(hook))
        forbid_inlining(hook);
    return hook;
}

tree find_counter(const char *name)
{
    tree counter = find_hook(name, AS_COUNTER);
    if (counter)
        TREE_USED(counter) = TREE_ADDRESSABLE(counter) = true;
    return counter;
}

bool takes_arguments(tree hook)
{
    if (prototype_p(TREE_TYPE(hook)))
        return !VOID_TYPE_P(TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(hook))));
    return !DECL_INITIAL(hook) || DECL_ARGUMENTS(hook);
}
