#include "plugin/lower/pure_calls.h"

#include "plugin/lower/transactions.h"
#include "plugin/mark/purity.h"
#include "plugin/select/catalog.h"

namespace
{

/* The functions that have their purity back. A placeholder's subject is an index. */
vec<tree> restored;

/* A call is compared with this many before it. */
constexpr unsigned LOOK_BACK = 16;

bool have_equal_operands(const gimple *one, const gimple *other, int depth);

/* Whether two values are computed by the same steps, if perhaps from memory at different times. */
bool look_equal(tree one, tree other, int depth)
{
    if (!one || !other || operand_equal_p(one, other, 0))
        return !one == !other;
    if (!depth-- || TREE_CODE(one) != TREE_CODE(other))
        return false;
    bool are_equal = EXPR_P(one);
    for (int i = 0; are_equal && i < TREE_OPERAND_LENGTH(one); i++)
        are_equal = look_equal(TREE_OPERAND(one, i), TREE_OPERAND(other, i), depth);
    if (TREE_CODE(one) != SSA_NAME)
        return are_equal;
    const gimple *first = SSA_NAME_DEF_STMT(one), *second = SSA_NAME_DEF_STMT(other);
    return have_equal_operands(first, second, depth);
}

bool have_equal_operands(const gimple *one, const gimple *other, int depth)
{
    bool are_equal = gimple_num_ops(one) == gimple_num_ops(other) &&
                     ((is_gimple_call(one) && is_gimple_call(other)) ||
                      (is_gimple_assign(one) && is_gimple_assign(other) &&
                       gimple_assign_rhs_code(one) == gimple_assign_rhs_code(other)));
    for (unsigned i = 1; are_equal && i < gimple_num_ops(one); i++)
        are_equal = look_equal(gimple_op(one, i), gimple_op(other, i), depth);
    return are_equal;
}

/* The inlined copy of its own callee that a call is in, through any wrappers; or null. */
tree inlined_copy_of(const gimple *call)
{
    tree scope = gimple_block(call);
    for (; scope && TREE_CODE(scope) == BLOCK; scope = BLOCK_SUPERCONTEXT(scope)) {
        if (inlined_function_outer_scope_p(scope) &&
            block_ultimate_origin(scope) == DECL_ORIGIN(callee_of(call)))
            return scope;
    }
    return NULL_TREE;
}

/* Whether the source makes the same call twice, as a macro for the greater of two values does. */
bool is_repeated(const vec<gimple *> &calls, unsigned index)
{
    constexpr unsigned DEPTH = 6;
    for (unsigned earlier = index - MIN(index, LOOK_BACK); earlier < index; earlier++) {
        if (inlined_copy_of(calls[earlier]) == inlined_copy_of(calls[index]) &&
            have_equal_operands(calls[earlier], calls[index], DEPTH))
            return true;
    }
    return false;
}

/* Whether saving this call, outside any loop, could be worth more than a constant factor. */
bool matters(const vec<gimple *> &calls, unsigned index)
{
    tree callee = callee_of(calls[index]);
    /* A call that the source makes for nothing, once in the run, is there to be measured. */
    if (!gimple_call_lhs(calls[index]))
        return is_unbounded(callee) &&
               cgraph_node::get(cfun->decl)->frequency != NODE_FREQUENCY_EXECUTED_ONCE;
    /* Inlining makes some calls of most recursions equal, and those are left as in the source. */
    return leads_to_recursion(callee) ? is_repeated(calls, index) : is_unbounded(callee);
}

/* Whether the later call is only reached once the earlier has returned, with the same result. */
bool gives_result_of(gimple *earlier, gimple *later)
{
    if (gimple_vuse(earlier) != gimple_vuse(later) || !have_equal_operands(earlier, later, 0) ||
        !stmt_dominates_stmt_p(earlier, later))
        return false;
    if (!stmt_ends_bb_p(earlier))
        return true;
    edge returned = find_fallthru_edge(gimple_bb(earlier)->succs);
    return returned && single_pred_p(returned->dest) &&
           dominated_by_p(CDI_DOMINATORS, gimple_bb(later), returned->dest);
}

} // namespace

unsigned restore_purity(function *body)
{
    if (!optimize || has_transactions(body))
        return 0;
    auto_vec<gimple *> calls;
    for_each_statement(body, [&](gimple *statement) {
        if (callee_of(statement) && has_hidden_purity(callee_of(statement)))
            calls.safe_push(statement);
    });
    hash_map<tree, int> indices;
    auto restore = [&](tree callee) {
        if (indices.get(callee))
            return;
        indices.put(callee, restored.length());
        restored.safe_push(callee);
        show_purity(callee);
        /* The vectoriser may call one of these in its place. */
        for (cgraph_node *clone = cgraph_node::get_create(callee)->simd_clones; clone;
             clone = clone->simdclone->next_clone) {
            if (has_hidden_purity(clone->decl))
                show_purity(*restored.safe_push(clone->decl));
        }
    };
    bool has_unbounded_callee = false;
    for (unsigned index = 0; index < calls.length(); index++) {
        if (is_in_loop(calls[index]) || matters(calls, index)) {
            restore(callee_of(calls[index]));
            has_unbounded_callee |= is_unbounded(callee_of(calls[index]));
        }
    }
    for (gimple *call : calls) {
        /* A cheap call may compute the argument of a dear one, or lie between two. */
        if (has_unbounded_callee && !is_unbounded(callee_of(call)))
            restore(callee_of(call));
        if (const int *index = indices.get(callee_of(call))) {
            insert_before(call, build_placeholder({probe_kind::pure_call, *index, NULL_TREE}));
            update_stmt(call);
            has_placeholders = true;
        }
    }
    if (restored.is_empty())
        return 0;
    mark_virtual_operands_for_renaming(body);
    return TODO_update_ssa_only_virtuals;
}

unsigned merge_throwing_calls(function *body)
{
    if (restored.is_empty() || !body->eh->region_tree)
        return 0;
    calculate_dominance_info(CDI_DOMINATORS);
    auto_vec<gimple *> kept;
    auto_bitmap changed;
    auto merge = [&](gimple *call) {
        tree result = is_pure_call(call) && callee_of(call) ? gimple_call_lhs(call) : NULL_TREE;
        if (!result || TREE_CODE(result) != SSA_NAME || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result) ||
            !stmt_could_throw_p(body, call))
            return;
        for (unsigned i = kept.length() - MIN(kept.length(), LOOK_BACK); i < kept.length(); i++) {
            if (gives_result_of(kept[i], call)) {
                bitmap_set_bit(changed, gimple_bb(call)->index);
                replace_uses_by(result, gimple_call_lhs(kept[i]));
                remove_statement(call);
                return;
            }
        }
        kept.safe_push(call);
    };
    for_each_block_in_order(body, [&](basic_block block) { for_each_statement(block, merge); });
    return gimple_purge_all_dead_eh_edges(changed) ? TODO_cleanup_cfg : 0;
}

void note_saved_call(const placeholder &what)
{
    auto_vec<uint64_t> functions;
    list_new_functions_beneath(restored[what.subject], functions);
    for (uint64_t function : functions)
        write_saved_calls(function);
}

void find_saved_calls(function *body)
{
    if (restored.is_empty())
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        placeholder awaited = {};
        for_each_statement(block, [&](gimple *statement) {
            placeholder found = read_placeholder(statement);
            if (found.is(probe_kind::pure_call)) {
                if (awaited)
                    note_saved_call(awaited);
                awaited = found;
                remove_statement(statement);
            } else if (awaited && callee_of(statement) == restored[awaited.subject]) {
                awaited = {};
            }
        });
        if (awaited)
            note_saved_call(awaited);
    }
    /* The RTL passes would save further calls, unseen. */
    while (!restored.is_empty())
        hide_purity(restored.pop());
    for_each_statement(body, [&](gimple *statement) {
        if (callee_of(statement) && has_hidden_purity(callee_of(statement)))
            update_stmt(statement);
    });
    mark_virtual_operands_for_renaming(body);
}
