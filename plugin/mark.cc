/* Marking. It comes before any inlining, so that counts are those of the source. */
#include "plugin/passes.h"

#include "abi/probe.h"
#include "plugin/choice.h"
#include "plugin/marker.h"
#include "plugin/object.h"
#include "plugin/obstacle.h"

namespace
{

struct exits {
    marker what;
    tree token;
    location_t location;
    /* For a coroutine's body. */
    tree next_coroutine, way_out, resume;
};

/* A coroutine may end by resuming another, in a tail call that a long chain of them depends on.
 * That call is put off until after the exit marker. */
void redirect_coroutine_exit(gimple_stmt_iterator *position, exits &out)
{
    gimple *statement = gsi_stmt(*position);
    gimple *replacement = nullptr;
    if (gimple_code(statement) == GIMPLE_RETURN) {
        replacement = gimple_build_goto(out.way_out);
    } else if (gimple_call_builtin_p(statement, BUILT_IN_CORO_RESUME) &&
               gimple_call_tail_p(as_a<gcall *>(statement))) {
        out.resume = gimple_call_fndecl(statement);
        replacement = gimple_build_assign(out.next_coroutine, gimple_call_arg(statement, 0));
    }
    if (replacement) {
        gimple_set_location(replacement, gimple_location(statement));
        gsi_set_stmt(position, replacement);
    }
}

tree mark_exit(gimple_stmt_iterator *position, bool *, walk_stmt_info *walk)
{
    exits &out = *static_cast<exits *>(walk->info);
    const gimple *statement = gsi_stmt(*position);
    if (out.way_out)
        redirect_coroutine_exit(position, out);
    else if (gimple_code(statement) == GIMPLE_RETURN ||
             gimple_call_builtin_p(statement, BUILT_IN_RETURN))
        gsi_insert_before(position, build_marker(out.what, out.token, out.location), GSI_SAME_STMT);
    return NULL_TREE;
}

void append_coroutine_exit(gimple_seq *sequence, const exits &out)
{
    gimple_seq_add_stmt(sequence, gimple_build_label(out.way_out));
    gimple_seq_add_stmt(sequence, build_marker(out.what, out.token, out.location));
    if (out.resume) {
        tree resume = create_artificial_label(out.location);
        tree done = create_artificial_label(out.location);
        gcall *call = gimple_build_call(out.resume, 1, out.next_coroutine);
        gimple_call_set_tail(call, true);
        gimple_seq_add_stmt(sequence, gimple_build_cond(NE_EXPR, out.next_coroutine,
                                                        null_pointer_node, resume, done));
        gimple_seq_add_stmt(sequence, gimple_build_label(resume));
        gimple_seq_add_stmt(sequence, call);
        gimple_seq_add_stmt(sequence, gimple_build_label(done));
    }
    gimple_seq_add_stmt(sequence, gimple_build_return(NULL_TREE));
}

/* Not try/finally: its lowering joins paths, and GCC would warn of returns that are missing. */
gimple_seq with_entry_and_exits(function *body, gimple_seq statements, marker what)
{
    exits out = {what,
                 create_tmp_reg(unsigned_type_node, "call"),
                 body->function_end_locus,
                 NULL_TREE,
                 NULL_TREE,
                 NULL_TREE};
    out.what.kind = marker_kind::exit;
    gimple_seq marked = build_marker(what, out.token, DECL_SOURCE_LOCATION(body->decl));
    if (what.site_flags & SELPROF_SITE_RESUMED) {
        out.next_coroutine = create_tmp_reg(ptr_type_node, "next");
        out.way_out = create_artificial_label(out.location);
        gimple_seq_add_stmt(&marked, gimple_build_assign(out.next_coroutine, null_pointer_node));
    }
    walk_stmt_info walk = {};
    walk.info = &out;
    walk_gimple_seq_mod(&statements, mark_exit, nullptr, &walk);

    if (flag_exceptions) {
        what.kind = marker_kind::unwind;
        gimple_seq handler = build_marker(what, out.token, out.location);
        /* Only C++'s lowering passes the exception on by itself. This region is made first. */
        if (!lang_hooks.eh_protect_cleanup_actions)
            gimple_seq_add_stmt(&handler, gimple_build_resx(body->eh->region_array->length()));
        gimple *region = gimple_build_try(statements, handler, GIMPLE_TRY_CATCH);
        gimple_set_location(region, out.location);
        gimple_seq_add_stmt(&marked, region);
    } else {
        gimple_seq_add_seq(&marked, statements);
    }
    if (out.way_out)
        append_coroutine_exit(&marked, out);
    return marked;
}

unsigned site_flags_of(const choice &chosen)
{
    return (chosen.rule->mode == SELECTION_TIME ? SELPROF_SITE_TIMED : 0) |
           (chosen.rule->trace ? SELPROF_SITE_TRACED : 0) |
           (chosen.is_coroutine_body ? SELPROF_SITE_RESUMED : 0);
}

} // namespace

unsigned mark_function(function *body)
{
    find_resolvers();
    choice chosen(body->decl);
    bool only_counts = chosen.rule && chosen.rule->mode == SELECTION_COUNT;
    if (!chosen.rule || seen_error() || (only_counts && chosen.is_coroutine_body))
        return 0;

    const char *obstacle = obstacle_to_probes(body, !only_counts);
    if (obstacle && !chosen.rule->has_wildcard && !chosen.is_coroutine_body)
        warning_at(DECL_SOURCE_LOCATION(body->decl), 0, "selprof: %s:%u: %qs is not probed: %s",
                   selection_path(), chosen.rule->line, chosen.facts.name, obstacle);
    add_to_catalog(chosen, obstacle);
    if (obstacle)
        return 0;

    gimple_seq statements = gimple_body(body->decl);
    if (only_counts) {
        gimple_seq counted = build_marker({marker_kind::count, chosen.id(), 0}, NULL_TREE,
                                          DECL_SOURCE_LOCATION(body->decl));
        gimple_seq_add_seq(&counted, statements);
        statements = counted;
    } else {
        statements = with_entry_and_exits(body, statements,
                                          {marker_kind::entry, chosen.id(), site_flags_of(chosen)});
    }
    gimple_set_body(body->decl, statements);
    add_note(body->decl, only_counts ? IS_COUNTED : HAS_OWN_SITE);
    /* This makes a GCC without the plugin drop the markers, and reach the catalog's message. */
    body->has_simduid_loops = true;
    return 0;
}

/* The runtime does not see __builtin_longjmp or a goto out of a nested function, nor any jump
 * in a library whose host has no probes. */
void mark_jump_targets()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        const function *body = DECL_STRUCT_FUNCTION(node->decl);
        if (body && (body->calls_setjmp || body->has_nonlocal_label) &&
            !obstacle_to_probes(body, false))
            add_note(node->decl, IS_JUMP_TARGET);
    }
}
