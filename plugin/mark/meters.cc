#include "plugin/mark/meters.h"

#include "abi/probe.h"
#include "plugin/select/hooks.h"
#include "plugin/support/declarations.h"

gcall *meter_maker::build_opening() const
{
    static tree opener = declare_entry_point(
        SELPROF_SYMBOL_NAME(open_meter),
        build_function_type_list(ptr_type_node, unsigned_type_node, ptr_type_node, NULL_TREE));
    tree counter = rule.counter ? find_counter(rule.counter) : NULL_TREE;
    gcall *call = gimple_build_call(opener, 2, build_int_cst(unsigned_type_node, rule.metrics),
                                    counter ? build_fold_addr_expr(counter) : null_pointer_node);
    gimple_call_set_lhs(call, meter);
    return call;
}

gcall *meter_maker::build_closing() const
{
    static tree closer =
        declare_entry_point(SELPROF_SYMBOL_NAME(close_meter),
                            build_function_type_list(void_type_node, ptr_type_node, NULL_TREE));
    return gimple_build_call(closer, 1, meter);
}

gimple_seq meter_maker::make(marker_kind kind, tree result, location_t location) const
{
    gimple_seq markers = marker_maker::make(kind, result, location);
    if (!meter)
        return markers;
    bool opens = kind == marker_kind::entry;
    gcall *call = opens ? build_opening() : build_closing();
    gimple_call_set_nothrow(call, true);
    gimple_set_location(call, location);
    if (!gimple_block(call))
        gimple_set_block(call, DECL_INITIAL(current_function_decl));
    gimple_seq made = opens ? markers : call;
    gimple_seq_add_seq(&made, opens ? call : markers);
    return made;
}

bool is_meter_function(tree decl)
{
    return DECL_NAME(decl) && (id_equal(DECL_NAME(decl), SELPROF_SYMBOL_NAME(open_meter)) ||
                               id_equal(DECL_NAME(decl), SELPROF_SYMBOL_NAME(close_meter)));
}
