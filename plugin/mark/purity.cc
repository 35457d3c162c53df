#include "plugin/mark/purity.h"

#include "plugin/mark/marker.h"
#include "plugin/select/choice.h"

namespace
{

bool is_declared_pure(tree decl)
{
    return TREE_READONLY(decl) || DECL_PURE_P(decl);
}

/* The C front end also writes `const` into the type of each call. */
void drop_purity_of_calls(cgraph_node *node)
{
    for (cgraph_edge *call = node->callers; call; call = call->next_caller) {
        tree type = call->call_stmt ? gimple_call_fntype(call->call_stmt) : NULL_TREE;
        if (type && TYPE_READONLY(type))
            gimple_call_set_fntype(call->call_stmt,
                                   build_qualified_type(type, TYPE_QUALS(type) & ~TYPE_QUAL_CONST));
    }
}

void drop_purity(tree decl)
{
    TREE_READONLY(decl) = false;
    DECL_PURE_P(decl) = false;
    DECL_LOOPING_CONST_OR_PURE_P(decl) = false;
}

} // namespace

void drop_declared_purity(tree decl)
{
    if (!is_declared_pure(decl) ||
        lookup_attribute("no_instrument_function", DECL_ATTRIBUTES(decl)))
        return;
    /* A C++ declaration may be a template's, which has no name to match yet. */
    if ((!lang_GNU_CXX() || DECL_SAVED_TREE(decl)) && choice(decl).rule)
        drop_purity(decl);
}

void drop_purity_of_callers()
{
    hash_set<cgraph_node *> seen;
    auto_vec<cgraph_node *> pending;
    auto reach = [&](cgraph_node *reached) {
        if (!seen.add(reached))
            pending.safe_push(reached);
    };
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        if (has_note(node->decl, HAS_OWN_SITE) || has_note(node->decl, IS_COUNTED) ||
            has_note(node->decl, HAS_PROBED_CALLS) || has_note(node->decl, CALLS_HOOKS))
            reach(node);
    }
    while (!pending.is_empty()) {
        node = pending.pop();
        drop_purity(node->decl);
        drop_purity_of_calls(node);
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            reach(call->caller);
        ipa_ref *reference;
        for (unsigned i = 0; node->iterate_direct_aliases(i, reference); i++)
            reach(as_a<cgraph_node *>(reference->referring));
    }
}
