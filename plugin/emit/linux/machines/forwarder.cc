#include "plugin/emit/linux/machines/forwarder.h"

namespace
{

tree declare_like(const char *symbol, tree callee)
{
    tree result = TREE_TYPE(TREE_TYPE(callee));
    auto_vec<tree> types;
    for (tree each = TYPE_ARG_TYPES(TREE_TYPE(callee)); TREE_CHAIN(each) != void_list_node;
         each = TREE_CHAIN(each))
        types.safe_push(TREE_VALUE(each));
    tree decl = build_decl(BUILTINS_LOCATION, FUNCTION_DECL, get_identifier(symbol),
                           build_function_type_array(result, types.length(), types.address()));
    SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
    TREE_STATIC(decl) = TREE_USED(decl) = TREE_NOTHROW(decl) = DECL_PRESERVE_P(decl) = true;
    TREE_PUBLIC(decl) = DECL_WEAK(decl) = DECL_VISIBILITY_SPECIFIED(decl) = true;
    DECL_VISIBILITY(decl) = VISIBILITY_HIDDEN;
    DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = true;
    DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = true;
    DECL_RESULT(decl) = build_decl(BUILTINS_LOCATION, RESULT_DECL, NULL_TREE, result);
    DECL_CONTEXT(DECL_RESULT(decl)) = decl;
    for (tree type : types) {
        tree parameter = build_decl(BUILTINS_LOCATION, PARM_DECL, NULL_TREE, type);
        DECL_ARG_TYPE(parameter) = type;
        DECL_CONTEXT(parameter) = decl;
        DECL_ARGUMENTS(decl) = chainon(DECL_ARGUMENTS(decl), parameter);
    }
    return decl;
}

} // namespace

void define_forwarder(const char *symbol, tree callee, tree last)
{
    tree decl = declare_like(symbol, callee);
    push_cfun(nullptr);
    basic_block block = init_lowered_empty_function(decl, true, profile_count::uninitialized());
    auto_vec<tree> arguments;
    for (tree parameter = DECL_ARGUMENTS(decl); parameter; parameter = DECL_CHAIN(parameter))
        arguments.safe_push(get_or_create_ssa_default_def(cfun, parameter));
    arguments.safe_push(last);
    gcall *call = gimple_build_call_vec(callee, arguments);
    tree result = make_ssa_name(TREE_TYPE(DECL_RESULT(decl)), call);
    gimple_call_set_lhs(call, result);
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, call, GSI_NEW_STMT);
    gsi_insert_after(&end, gimple_build_return(result), GSI_NEW_STMT);
    update_ssa(TODO_update_ssa);
    free_dominance_info(CDI_DOMINATORS);
    cgraph_node::add_new_function(decl, true);
    set_cfun(nullptr);
    current_function_decl = NULL_TREE;
    pop_cfun();
}
