#include "plugin/mark/placement.h"

#include "abi/probe.h"

namespace
{

unsigned site_flags_of(const choice &chosen)
{
    return (chosen.rule->mode == SELECTION_TIME ? SELPROF_SITE_TIMED : 0) |
           (chosen.rule->has_wildcard ? 0 : SELPROF_SITE_NAMED) |
           (chosen.rule->trace ? SELPROF_SITE_TRACED : 0) |
           (chosen.rule->standby ? SELPROF_SITE_STANDBY : 0) |
           (chosen.is_coroutine_body ? SELPROF_SITE_RESUMED : 0);
}

struct exits {
    const probe_maker &probes;
    location_t location;
    /* For a coroutine's body. */
    tree next_coroutine, exit_label, resume;
};

/* A coroutine may end by resuming another, in a tail call that a long chain of them depends on.
 * That call is put off until after the exit marker. */
void redirect_coroutine_exit(gimple_stmt_iterator *position, exits &out)
{
    gimple *statement = gsi_stmt(*position);
    gimple *replacement = nullptr;
    if (gimple_code(statement) == GIMPLE_RETURN) {
        replacement = gimple_build_goto(out.exit_label);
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
    const greturn *last = dyn_cast<const greturn *>(statement);
    if (out.exit_label) {
        redirect_coroutine_exit(position, out);
    } else if (last || gimple_call_builtin_p(statement, BUILT_IN_RETURN)) {
        tree result = last ? gimple_return_retval(last) : NULL_TREE;
        gsi_insert_seq_before(position, out.probes.make(marker_kind::exit, result, out.location),
                              GSI_SAME_STMT);
    }
    return NULL_TREE;
}

void append_coroutine_exit(gimple_seq *sequence, const exits &out)
{
    gimple_seq_add_stmt(sequence, gimple_build_label(out.exit_label));
    gimple_seq_add_seq(sequence, out.probes.make(marker_kind::exit, NULL_TREE, out.location));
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

} // namespace

marker marker_of(const choice &chosen)
{
    if (chosen.is_only_counted())
        return {marker_kind::count, chosen.id(), 0};
    return {marker_kind::entry, chosen.id(), site_flags_of(chosen),
            chosen.mode == SELECTION_COUNT && !chosen.is_coroutine_body};
}

void set_marked_body(function *body, gimple_seq statements, const char *note)
{
    gimple_set_body(body->decl, statements);
    add_note(body->decl, note);
    /* This makes a GCC without the plugin drop the markers, and reach the catalog's message. */
    body->has_simduid_loops = true;
}

/* Not try/finally: its lowering joins paths, and GCC would warn of returns that are missing. */
gimple_seq with_entry_and_exits(function *body, gimple_seq statements, const probe_maker &probes,
                                bool is_coroutine_body)
{
    exits out = {probes, body->function_end_locus, NULL_TREE, NULL_TREE, NULL_TREE};
    gimple_seq marked =
        probes.make(marker_kind::entry, NULL_TREE, DECL_SOURCE_LOCATION(body->decl));
    if (is_coroutine_body) {
        out.next_coroutine = create_tmp_reg(ptr_type_node, "next");
        out.exit_label = create_artificial_label(out.location);
        gimple_seq_add_stmt(&marked, gimple_build_assign(out.next_coroutine, null_pointer_node));
    }
    walk_stmt_info walk = {};
    walk.info = &out;
    walk_gimple_seq_mod(&statements, mark_exit, nullptr, &walk);

    if (flag_exceptions) {
        gimple_seq handler = probes.make(marker_kind::unwind, NULL_TREE, out.location);
        /* Only C++'s lowering passes the exception on by itself. This region is made first. */
        if (!lang_hooks.eh_protect_cleanup_actions)
            gimple_seq_add_stmt(&handler, gimple_build_resx(body->eh->region_array->length()));
        gimple *region = gimple_build_try(statements, handler, GIMPLE_TRY_CATCH);
        gimple_set_location(region, out.location);
        gimple_seq_add_stmt(&marked, region);
    } else {
        gimple_seq_add_seq(&marked, statements);
    }
    if (out.exit_label)
        append_coroutine_exit(&marked, out);
    return marked;
}
