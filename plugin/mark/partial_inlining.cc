#include "plugin/mark/partial_inlining.h"

#include "abi/probe.h"
#include "plugin/mark/marker.h"

namespace
{

bool is_lifted;

gcall *own_entry(function *body)
{
    if (!has_note(body->decl, HAS_OWN_SITE) || DECL_UNINLINABLE(body->decl))
        return nullptr;
    basic_block first = single_succ(ENTRY_BLOCK_PTR_FOR_FN(body));
    for (auto position = gsi_start_bb(first); !gsi_end_p(position); gsi_next(&position)) {
        if (read_marker(gsi_stmt(position)).kind == marker_kind::entry)
            return as_a<gcall *>(gsi_stmt(position));
    }
    return nullptr;
}

greturn *return_ending(basic_block block)
{
    return safe_dyn_cast<greturn *>(gsi_stmt(gsi_last_nondebug_bb(block)));
}

} // namespace

unsigned lift_exit_markers(function *body)
{
    gcall *entry = flag_partial_inlining ? own_entry(body) : nullptr;
    if (!entry || !gimple_call_lhs(entry) || read_marker(entry).site_flags & SELPROF_SITE_RESUMED)
        return 0;
    auto_vec<gimple *, 4> exits;
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST(use, uses, gimple_call_lhs(entry)) {
        gimple *user = USE_STMT(use);
        marker_kind kind = read_marker(user).kind;
        if (kind == marker_kind::exit && return_ending(gimple_bb(user)))
            exits.safe_push(user);
        else if (kind != marker_kind::unwind && !is_gimple_debug(user))
            return 0;
    }
    for (gimple *exit : exits) {
        remove_statement(exit);
        is_lifted = true;
    }
    return 0;
}

unsigned restore_exit_markers(function *body)
{
    if (!is_lifted)
        return 0;
    is_lifted = false;
    gcall *entry = own_entry(body);
    marker exit = read_marker(entry);
    exit.kind = marker_kind::exit;
    edge way_out;
    edge_iterator edges;
    FOR_EACH_EDGE(way_out, edges, EXIT_BLOCK_PTR_FOR_FN(body)->preds) {
        if (greturn *last = return_ending(way_out->src)) {
            gimple_stmt_iterator position = gsi_for_stmt(last);
            gsi_insert_before(&position,
                              build_marker(exit, gimple_call_lhs(entry), body->function_end_locus),
                              GSI_SAME_STMT);
        }
    }
    mark_virtual_operands_for_renaming(body);
    return TODO_update_ssa_only_virtuals;
}
