/* A walk up GCC's call graph. */
#ifndef SELPROF_PLUGIN_SUPPORT_CALL_GRAPH_H
#define SELPROF_PLUGIN_SUPPORT_CALL_GRAPH_H

#include "plugin/support/gcc.h"

/* Visits the functions that `is_start` accepts, and all that lead to them, once each. The walk goes
 * on to a function's callers only if `visit` gives true. */
template <typename Test, typename Visitor> void walk_to_callers(Test is_start, Visitor visit)
{
    hash_set<cgraph_node *> seen;
    auto_vec<cgraph_node *> pending;
    auto reach = [&](cgraph_node *reached) {
        if (!seen.add(reached))
            pending.safe_push(reached);
    };
    cgraph_node *node;
    FOR_EACH_FUNCTION(node) {
        if (is_start(node))
            reach(node);
    }
    while (!pending.is_empty()) {
        node = pending.pop();
        if (!visit(node))
            continue;
        for (cgraph_edge *call = node->callers; call; call = call->next_caller)
            reach(call->caller);
        ipa_ref *reference;
        for (unsigned i = 0; node->iterate_direct_aliases(i, reference); i++)
            reach(as_a<cgraph_node *>(reference->referring));
    }
}

#endif
