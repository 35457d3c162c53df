#include "plugin/lower/tail_calls.h"

#include "plugin/lower/tail.h"
#include "plugin/mark/meters.h"
#include "plugin/support/notes.h"

namespace
{

/* A note on a compiled function: it makes no tail call that could lead on. */
constexpr const char *ENDS_CHAIN = "selprof ends tail calls";

bool may_continue_chain(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    if (!callee)
        return true;
    if (fndecl_built_in_p(callee) || gimple_call_flags(call) & ECF_LEAF ||
        is_meter_function(callee))
        return false;
    return !has_note(callee, ENDS_CHAIN);
}

bool is_recursive(const gcall *call)
{
    return gimple_call_fndecl(call) && recursive_call_p(cfun->decl, gimple_call_fndecl(call));
}

/* Puts the choice before `first`, which is the call or its pure_call placeholder. */
void add_jumping_version(gcall *call, tail &rest, gimple *first)
{
    free_dominance_info(CDI_DOMINATORS);
    placeholder choice = {probe_kind::tail_choice, rest.innermost,
                          make_ssa_name(boolean_type_node)};
    gcond *condition =
        gimple_build_cond(NE_EXPR, choice.value, boolean_false_node, NULL_TREE, NULL_TREE);
    insert_before(first, build_placeholder(choice));
    insert_before(first, condition);
    edge kept = split_block(gimple_bb(condition), condition);
    basic_block jumping = create_empty_bb(kept->src);
    add_bb_to_loop(jumping, current_loops->tree_root);
    edge chosen = make_edge(kept->src, jumping, EDGE_TRUE_VALUE);
    kept->flags = EDGE_FALSE_VALUE;
    chosen->probability = profile_probability::unlikely();
    kept->probability = chosen->probability.invert();
    jumping->count = chosen->count();
    make_single_succ_edge(jumping, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
    gimple_stmt_iterator end = gsi_last_bb(jumping);
    gsi_insert_seq_after(&end, rest.build_jumping_version(), GSI_NEW_STMT);

    gimple *after = build_placeholder({probe_kind::kept_call, 0, NULL_TREE});
    gimple_stmt_iterator position = gsi_for_stmt(call);
    if (stmt_ends_bb_p(call))
        gsi_insert_on_edge_immediate(normal_way_out(gimple_bb(call)), after);
    else
        gsi_insert_after(&position, after, GSI_SAME_STMT);
}

/* The pure_call placeholder that stands for this call, if it is still just before it. */
gimple *source_place_of(gcall *call)
{
    gimple_stmt_iterator position = gsi_for_stmt(call);
    for (gsi_prev(&position); !gsi_end_p(position); gsi_prev(&position)) {
        gimple *before = gsi_stmt(position);
        if (read_placeholder(before).is(probe_kind::pure_call))
            return is_pure_call(call) ? before : nullptr;
        if (is_real_call(before) || gimple_code(before) == GIMPLE_ASM)
            break;
    }
    return nullptr;
}

bool split(gcall *call)
{
    tail rest(call);
    if (!rest.is_tail_call())
        return false;
    /* A call that becomes a loop is not saved: each round is counted. */
    gimple *source_place = source_place_of(call);
    if (source_place && is_recursive(call)) {
        remove_statement(source_place);
        source_place = nullptr;
    }
    if (!rest.has_probes())
        return false;
    bool is_split = may_continue_chain(call) && throws_past_probes(call);
    if (is_split)
        add_jumping_version(call, rest, source_place ? source_place : call);
    gimple_call_set_must_tail(call, false);
    return is_split;
}

template <typename Test> unsigned split_calls(function *body, Test is_wanted)
{
    auto_vec<gcall *> calls;
    if (has_placeholders)
        for_each_statement(body, [&](gimple *statement) {
            if (is_real_call(statement) && is_wanted(as_a<gcall *>(statement)))
                calls.safe_push(as_a<gcall *>(statement));
        });
    bool has_split = false;
    for (gcall *call : calls)
        has_split |= split(call);
    if (!has_split)
        return 0;
    loops_state_set(LOOPS_NEED_FIXUP);
    mark_virtual_operands_for_renaming(body);
    return TODO_update_ssa | TODO_cleanup_cfg;
}

/* After tail recursion has become a loop, no call follows the placeholder. */
bool has_become_jump(const gimple *choice)
{
    edge chosen = edge_if_chosen(choice);
    if (!chosen)
        return true;
    bool is_past_jump = false, is_jump = true;
    for_each_statement(chosen->dest, [&](gimple *statement) {
        if (is_past_jump && is_real_call(statement))
            is_jump = gimple_call_tail_p(as_a<gcall *>(statement));
        is_past_jump |= read_placeholder(statement).is(probe_kind::tail_jump);
    });
    return is_jump;
}

} // namespace

unsigned split_tail_recursion(function *body)
{
    return flag_optimize_sibling_calls ? split_calls(body, is_recursive) : 0;
}

unsigned split_tail_calls(function *body)
{
    return split_calls(body, [](gcall *call) {
        return flag_optimize_sibling_calls || gimple_call_must_tail_p(call);
    });
}

unsigned split_musttail_calls(function *body)
{
    return split_calls(body, [](gcall *call) { return gimple_call_must_tail_p(call); });
}

unsigned judge_tail_calls(function *body)
{
    auto_vec<gimple *> choices;
    list_placeholders(body, probe_kind::tail_choice, choices);
    unsigned todo = 0;
    for (gimple *choice : choices) {
        /* With no site open there is nothing for the runtime to decide. */
        bool is_jump = has_become_jump(choice);
        if (is_jump && read_placeholder(choice).subject != NO_SITE)
            continue;
        if (gimple *kept = kept_call_of(choice))
            remove_statement(kept);
        settle_choice(choice, is_jump);
        todo = TODO_cleanup_cfg;
    }
    return todo;
}

gimple *kept_call_of(const gimple *choice)
{
    edge next = edge_if_chosen(choice);
    gimple *found = nullptr;
    if (next)
        next = EDGE_SUCC(next->src, EDGE_SUCC(next->src, 0) == next);
    for (; next && !found; next = normal_way_out(next->dest))
        for_each_statement(next->dest, [&](gimple *statement) {
            if (!found && read_placeholder(statement).is(probe_kind::kept_call))
                found = statement;
        });
    return found;
}

void note_tail_calls(function *body)
{
    bool continues = false;
    for_each_statement(body, [&](gimple *statement) {
        gcall *call = dyn_cast<gcall *>(statement);
        continues |= call && gimple_call_tail_p(call) && may_continue_chain(call);
    });
    if (!continues && !decl_replaceable(body->decl))
        add_note(body->decl, ENDS_CHAIN);
}
