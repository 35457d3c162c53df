#include "plugin/mark/marker.h"

namespace
{
/* With a first argument of 0, a GCC without the plugin drops the call instead of crashing. */
enum argument { ZERO, KIND, FUNCTION, SITE_FLAGS, HAS_CLEANUP, TOKEN, ARGUMENTS };
constexpr internal_fn MARKER = IFN_GOMP_SIMD_ORDERED_START, DISGUISED_MARKER = IFN_NOP;
} // namespace

gcall *build_marker(const marker &what, tree token, location_t location)
{
    gcall *call =
        gimple_build_call_internal(MARKER, ARGUMENTS, integer_zero_node,
                                   build_int_cst(integer_type_node, static_cast<int>(what.kind)),
                                   build_int_cstu(uint64_type_node, what.function),
                                   build_int_cst(integer_type_node, what.site_flags),
                                   build_int_cst(integer_type_node, flag_exceptions),
                                   is_end(what.kind) ? token : integer_zero_node);
    if (what.kind == marker_kind::entry)
        gimple_call_set_lhs(call, token);
    gimple_call_set_nothrow(call, true);
    gimple_set_location(call, location);
    gimple_set_block(call, DECL_INITIAL(current_function_decl));
    return call;
}

marker read_marker(const gimple *statement)
{
    if (!gimple_call_internal_p(statement, MARKER) ||
        gimple_call_num_args(statement) != ARGUMENTS)
        return {};
    return {static_cast<marker_kind>(tree_to_uhwi(gimple_call_arg(statement, KIND))),
            tree_to_uhwi(gimple_call_arg(statement, FUNCTION)),
            static_cast<unsigned>(tree_to_uhwi(gimple_call_arg(statement, SITE_FLAGS)))};
}

void disguise_markers(bool is_disguised)
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
        for_each_statement(node->get_fun(), [&](gimple *statement) {
            if (gimple_call_internal_p(statement, is_disguised ? MARKER : DISGUISED_MARKER) &&
                gimple_call_num_args(statement) == ARGUMENTS)
                gimple_call_set_internal_fn(as_a<gcall *>(statement),
                                            is_disguised ? DISGUISED_MARKER : MARKER);
        });
    }
}

bool lacks_cleanup(const gimple *entry)
{
    return integer_zerop(gimple_call_arg(entry, HAS_CLEANUP));
}
