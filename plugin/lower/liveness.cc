#include "plugin/lower/liveness.h"

#include "plugin/lower/placeholders.h"

namespace
{

/* As in dead code elimination: an effect needs its operands, and the branches that lead to it. */
class liveness
{
  public:
    explicit liveness(hash_set<gimple *> &needed) : needed(needed)
    {
    }

    void need(gimple *statement)
    {
        if (statement && !gimple_nop_p(statement) && !needed.add(statement))
            pending.safe_push(statement);
    }

    /* It matters whether this edge is taken. */
    void need(edge taken)
    {
        need_branch_of(taken->src);
        need_way_to(taken->src);
    }

    void solve()
    {
        while (!pending.is_empty()) {
            gimple *statement = pending.pop();
            need_way_to(gimple_bb(statement));
            ssa_op_iter operands;
            use_operand_p use;
            FOR_EACH_PHI_OR_STMT_USE(use, statement, operands, SSA_OP_USE) {
                if (TREE_CODE(USE_FROM_PTR(use)) == SSA_NAME)
                    need(SSA_NAME_DEF_STMT(USE_FROM_PTR(use)));
            }
            if (is_a<gphi *>(statement))
                for (edge incoming : *gimple_bb(statement)->preds)
                    need(incoming);
        }
    }

  private:
    void need_branch_of(basic_block block)
    {
        if (block->index != ENTRY_BLOCK && !single_succ_p(block))
            need(gsi_stmt(gsi_last_nondebug_bb(block)));
    }

    void need_way_to(basic_block block)
    {
        if (!bitmap_set_bit(reached, block->index))
            return;
        unsigned index;
        bitmap_iterator edges;
        EXECUTE_IF_SET_IN_BITMAP(dependences.get_edges_dependent_on(block->index), 0, index,
                                 edges) {
            need_branch_of(dependences.get_edge_src(index));
        }
    }

    hash_set<gimple *> &needed;
    auto_vec<gimple *> pending;
    auto_bitmap reached;
    control_dependences dependences;
};

bool may_never_end(edge back)
{
    class loop *loop = back->dest->loop_father;
    return loop->header != back->dest || !finite_loop_p(loop);
}

} // namespace

bool has_effect(gimple *statement)
{
    if (is_annotation(statement) || is_pin(statement) || read_placeholder(statement) ||
        is_a<gcond *>(statement))
        return false;
    return gimple_has_side_effects(statement) || gimple_vdef(statement) ||
           is_ctrl_stmt(statement) || stmt_could_throw_p(cfun, statement);
}

void find_needed_statements(hash_set<gimple *> &needed)
{
    liveness found(needed);
    mark_dfs_back_edges();
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        for_each_statement(block, [&](gimple *statement) {
            if (has_effect(statement))
                found.need(statement);
        });
        edge next;
        edge_iterator edges;
        FOR_EACH_EDGE(next, edges, block->succs) {
            if (next->flags & EDGE_DFS_BACK && may_never_end(next))
                found.need(next);
        }
    }
    found.solve();
}
