#include "plugin/mark/nothrow.h"

#include "plugin/support/call_graph.h"

namespace
{

/* An exception may start in it, or GCC would not look. */
bool may_raise(cgraph_node *node)
{
    if (node->get_availability() <= AVAIL_INTERPOSABLE ||
        !opt_for_fn(node->decl, flag_ipa_pure_const) ||
        opt_for_fn(node->decl, flag_non_call_exceptions))
        return true;
    for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee) {
        if (!(call->indirect_info->ecf_flags & ECF_NOTHROW))
            return true;
    }
    return node->ifunc_resolver || node->dispatcher_function;
}

} // namespace

void find_nothrow_functions()
{
    hash_set<cgraph_node *> throwing;
    walk_to_callers(may_raise, [&](cgraph_node *node) {
        throwing.add(node);
        return !TREE_NOTHROW(node->decl);
    });
    /* An inlined copy shares its declaration with others, which may have kept more calls. */
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        if (!node->inlined_to && !node->alias && !throwing.contains(node))
            node->set_nothrow_flag(true);
    }
}
