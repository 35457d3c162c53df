#include "plugin/mark/marker.h"

namespace
{
/* Each argument costs GCC's alias analysis much time and memory, so the small ones are packed. A
 * GCC without the plugin drops the call, as long as the first is not 1. */
enum argument { DETAILS, FUNCTION, TOKEN, ARGUMENTS };
constexpr unsigned HAS_CLEANUP = 1, KIND_SHIFT = 1, KIND_MASK = 7, SITE_FLAGS_SHIFT = 4;
constexpr internal_fn MARKER = IFN_GOMP_SIMD_ORDERED_START, DISGUISED_MARKER = IFN_NOP;
} // namespace

gcall *build_marker(const marker &what, tree token, location_t location)
{
    unsigned details = what.site_flags << SITE_FLAGS_SHIFT |
                       static_cast<unsigned>(what.kind) << KIND_SHIFT |
                       (flag_exceptions ? HAS_CLEANUP : 0);
    gcall *call =
        gimple_build_call_internal(MARKER, ARGUMENTS, build_int_cst(integer_type_node, details),
                                   build_int_cstu(uint64_type_node, what.function),
                                   is_end(what.kind) ? token : integer_zero_node);
    if (what.kind == marker_kind::entry)
        gimple_call_set_lhs(call, token);
    gimple_call_set_nothrow(call, true);
    gimple_set_location(call, location);
    /* Within an OpenMP region, only that region's scopes move with the statement. */
    if (!gimple_block(call))
        gimple_set_block(call, DECL_INITIAL(current_function_decl));
    return call;
}

marker read_marker(const gimple *statement)
{
    if (!gimple_call_internal_p(statement, MARKER) || gimple_call_num_args(statement) != ARGUMENTS)
        return {};
    unsigned details = tree_to_uhwi(gimple_call_arg(statement, DETAILS));
    return {static_cast<marker_kind>(details >> KIND_SHIFT & KIND_MASK),
            tree_to_uhwi(gimple_call_arg(statement, FUNCTION)), details >> SITE_FLAGS_SHIFT};
}

void disguise_markers(bool is_disguised)
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    {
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
    return !(tree_to_uhwi(gimple_call_arg(entry, DETAILS)) & HAS_CLEANUP);
}

void remove_marker(gimple *statement)
{
    if (tree token = gimple_call_lhs(statement)) {
        gimple_call_set_lhs(statement, NULL_TREE);
        insert_before(statement, gimple_build_assign(token, build_zero_cst(TREE_TYPE(token))));
    }
    remove_statement(statement);
}
