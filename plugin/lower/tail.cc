#include "plugin/lower/tail.h"

#include "plugin/mark/meters.h"
#include "plugin/support/port.h"

namespace
{

/* GCC looks through conversions, and in a recursion through sums and products. */
constexpr unsigned MAX_ASSIGNMENTS = 8;

/* A meter measures only outermost calls, and those never jump. */
bool can_be_left_out(const gimple *statement)
{
    return is_annotation(statement) || is_pin(statement) ||
           (callee_of(statement) && is_meter_function(callee_of(statement)) &&
            !gimple_call_lhs(statement));
}

bool are_same(const vec<placeholder> &one, const vec<placeholder> &other)
{
    bool is_same = one.length() == other.length();
    for (unsigned i = 0; is_same && i < one.length(); i++)
        is_same = one[i].kind == other[i].kind && one[i].subject == other[i].subject;
    return is_same;
}

bool is_constant(tree value, const widest_int &wanted)
{
    return TREE_CODE(value) == INTEGER_CST && wi::to_widest(value) == wanted;
}

tree rename_operand(tree *operand, int *, void *names)
{
    if (tree *found = static_cast<hash_map<tree, tree> *>(names)->get(*operand))
        *operand = *found;
    return NULL_TREE;
}

} // namespace

edge normal_way_out(basic_block block)
{
    edge found = nullptr, next;
    edge_iterator edges;
    FOR_EACH_EDGE(next, edges, block->succs) {
        if (next->flags & EDGE_EH)
            continue;
        if (found || next->flags & EDGE_ABNORMAL)
            return nullptr;
        found = next;
    }
    return found;
}

bool throws_past_probes(gimple *call)
{
    int pad = lookup_stmt_eh_lp(call);
    basic_block block = gimple_bb(call);
    for (int steps = n_basic_blocks_for_fn(cfun); pad > 0 && steps; steps--) {
        edge next = single_succ_p(block) ? single_succ_edge(block) : nullptr;
        if (block == gimple_bb(call) && EDGE_COUNT(block->succs) == 2)
            next = EDGE_SUCC(block, !(EDGE_SUCC(block, 0)->flags & EDGE_EH));
        if (!next)
            return false;
        block = next->dest;
        for_each_statement(block, [&](gimple *statement) {
            if (gimple_code(statement) == GIMPLE_RESX)
                pad = pad < 0 ? pad : lookup_stmt_eh_lp(statement);
            else if (!read_placeholder(statement) && !can_be_left_out(statement) &&
                     !gimple_call_builtin_p(statement, BUILT_IN_EH_COPY_VALUES))
                pad = -1;
        });
    }
    return pad == 0;
}

/* GCC makes `return found && next();` a branch on the result, and may have copied the exits into
 * both its arms. Without them it would have seen that the branch changes nothing. */
tail::tail(gcall *call) : tail(call, false)
{
    if (last && compared_with && !returns_alike(tail(call, true)))
        last = nullptr;
}

tail::tail(gcall *call, bool is_equal) : call(call)
{
    gimple_stmt_iterator position = gsi_for_stmt(call);
    gsi_next(&position);
    while (!last) {
        if (!gsi_end_p(position) && !is_a<gcond *>(gsi_stmt(position))) {
            if (!take(gsi_stmt(position)))
                return;
            gsi_next(&position);
            continue;
        }
        edge next = way_out_of(gsi_bb(position), is_equal);
        if (!next || next->dest == EXIT_BLOCK_PTR_FOR_FN(cfun) ||
            next->dest->loop_father->header == next->dest)
            return;
        for (auto phi = gsi_start_phis(next->dest); !gsi_end_p(phi); gsi_next(&phi))
            steps.safe_push({phi.phi(), next});
        position = gsi_start_bb(next->dest);
    }
}

edge tail::way_out_of(basic_block block, bool is_equal)
{
    const gcond *test = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(block)));
    if (!test)
        return normal_way_out(block);
    tree_code comparison = gimple_cond_code(test);
    if (compared_with || (comparison != EQ_EXPR && comparison != NE_EXPR) ||
        origin_of(gimple_cond_lhs(test)) != gimple_call_lhs(call) ||
        TREE_CODE(gimple_cond_rhs(test)) != INTEGER_CST)
        return nullptr;
    compared_with = gimple_cond_rhs(test);
    edge if_true, if_false;
    extract_true_false_edges_from_block(block, &if_true, &if_false);
    return (comparison == EQ_EXPR) == is_equal ? if_true : if_false;
}

bool tail::take(gimple *statement)
{
    if (placeholder found = read_placeholder(statement))
        return take(found);
    last = dyn_cast<greturn *>(statement);
    if (last || can_be_left_out(statement))
        return true;
    steps.safe_push({statement, nullptr});
    return is_gimple_assign(statement) && !gimple_vuse(statement) &&
           !gimple_has_side_effects(statement) && !stmt_ends_bb_p(statement) &&
           ++assignments <= MAX_ASSIGNMENTS;
}

/* Besides exits there may be whole calls that have no code left, such as of a destructor. */
bool tail::take(placeholder found)
{
    if (found.is(probe_kind::entry) && port::has_brief_sites()) {
        entered++;
    } else if (found.is(probe_kind::exit) && entered) {
        entered--;
    } else if (found.is(probe_kind::exit)) {
        found.kind = probe_kind::tail_exit;
        innermost = innermost == NO_SITE ? found.subject : innermost;
    } else if (!found.is(probe_kind::count) && !found.is(probe_kind::pure_call)) {
        return false;
    }
    probes.safe_push(found);
    return true;
}

/* Looks back through the phis and plain copies on the way. */
tree tail::origin_of(tree value) const
{
    for (unsigned index = steps.length(); value && index--;) {
        gimple *statement = steps[index].statement;
        if (steps[index].taken && gimple_phi_result(statement) == value)
            value = PHI_ARG_DEF_FROM_EDGE(statement, steps[index].taken);
        else if (gimple_assign_single_p(statement) && gimple_assign_lhs(statement) == value)
            value = gimple_assign_rhs1(statement);
    }
    return value;
}

bool tail::returns_alike(const tail &if_equal)
{
    if (!if_equal.last || !are_same(probes, if_equal.probes))
        return false;
    tree result = gimple_call_lhs(call);
    tree own = origin_of(gimple_return_retval(last));
    tree other = if_equal.origin_of(gimple_return_retval(if_equal.last));
    if (!own || !other || own == other)
        return own == other;
    widest_int compared = wi::to_widest(compared_with);
    bool is_boolean = TREE_CODE(TREE_TYPE(result)) == BOOLEAN_TYPE;
    returns_result = (own == result || (is_boolean && is_constant(own, 1 - compared))) &&
                     (other == result || is_constant(other, compared));
    return returns_result;
}

gimple_seq tail::build_jumping_version()
{
    gimple_seq made = nullptr;
    for (const placeholder &each : probes)
        gimple_seq_add_stmt(&made, build_placeholder(each));
    gimple_seq_add_stmt(&made, build_placeholder({probe_kind::tail_jump, innermost, NULL_TREE}));
    gimple *jump = copy(call);
    gimple_seq_add_stmt(&made, jump);
    if (returns_result) {
        tree result =
            gimple_convert(&made, TREE_TYPE(gimple_return_retval(last)), gimple_call_lhs(jump));
        gimple_seq_add_stmt(&made, gimple_build_return(result));
        return made;
    }
    for (const step &each : steps) {
        if (each.taken) {
            tree value = PHI_ARG_DEF_FROM_EDGE(each.statement, each.taken);
            rename_operand(&value, nullptr, &renamed);
            renamed.put(gimple_phi_result(each.statement), value);
        } else {
            gimple_seq_add_stmt(&made, copy(each.statement));
        }
    }
    gimple_seq_add_stmt(&made, copy(last));
    return made;
}

gimple *tail::copy(gimple *original)
{
    gimple *made = gimple_copy(original);
    gimple_set_vuse(made, NULL_TREE);
    gimple_set_vdef(made, NULL_TREE);
    tree result = gimple_get_lhs(made);
    for (unsigned i = result ? 1 : 0; i < gimple_num_ops(made); i++)
        walk_tree(gimple_op_ptr(made, i), rename_operand, &renamed, nullptr);
    if (result && TREE_CODE(result) == SSA_NAME) {
        gimple_set_lhs(made, copy_ssa_name(result, made));
        renamed.put(result, gimple_get_lhs(made));
    }
    return made;
}
