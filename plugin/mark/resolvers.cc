#include "plugin/mark/resolvers.h"

#include "plugin/select/obstacle.h"
#include "plugin/support/declarations.h"
#include "plugin/support/port.h"
#include "plugin/support/statements.h"

namespace
{

tree find_unknown_call(gimple_stmt_iterator *position, bool *is_handled, walk_stmt_info *)
{
    const gimple *statement = gsi_stmt(*position);
    tree callee = callee_of(statement);
    bool is_known = callee && (!DECL_EXTERNAL(callee) || fndecl_built_in_p(callee) ||
                               DECL_IN_SYSTEM_HEADER(callee));
    *is_handled = is_real_call(statement) && !is_known;
    return *is_handled ? integer_one_node : NULL_TREE;
}

/* Weak, as the program may have no probes and so no runtime. */
tree declare_announcer()
{
    tree decl = declare_leaf(SELPROF_SYMBOL_NAME(enter_resolver),
                             build_function_type_list(void_type_node, NULL_TREE));
    DECL_WEAK(decl) = true;
    return decl;
}

} // namespace

void announce_resolver(function *body)
{
    walk_stmt_info walk = {};
    if (!port::has_thread_locals() || !may_run_in_resolver(body) ||
        !walk_gimple_seq(gimple_body(body->decl), find_unknown_call, nullptr, &walk))
        return;
    static tree announcer = declare_announcer();
    tree address = create_tmp_reg(ptr_type_node, "announcer");
    tree call_label = create_artificial_label(UNKNOWN_LOCATION);
    tree skip_label = create_artificial_label(UNKNOWN_LOCATION);
    gimple_seq statements =
        sequence_of({gimple_build_assign(address, build_fold_addr_expr(announcer)),
                     gimple_build_cond(NE_EXPR, address, null_pointer_node, call_label, skip_label),
                     gimple_build_label(call_label), call(NULL_TREE, announcer),
                     gimple_build_label(skip_label)});
    gimple_seq_add_seq(&statements, gimple_body(body->decl));
    gimple_set_body(body->decl, statements);
}
