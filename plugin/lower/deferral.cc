#include "plugin/lower/deferral.h"

#include "plugin/lower/pure_calls.h"

namespace
{

class deferral
{
  public:
    deferral(class loop *loop, bool is_narrow)
        : loop(loop), rounds_type(is_narrow ? uint32_type_node : uint64_type_node)
    {
    }

    /* All calls of a block are made equally often, so one variable counts for them. */
    void take_block(basic_block block)
    {
        rounds = NULL_TREE;
        first_of_block = sums.length();
        for_each_statement(block, [&](gimple *statement) {
            placeholder what = read_placeholder(statement);
            if (what)
                take(what, statement);
            if (what || is_pin(statement))
                remove_statement(statement);
        });
    }

    void add_after_loop()
    {
        if (sums.is_empty())
            return;
        for (edge exit : get_loop_exit_edges(loop)) {
            gimple_seq added = nullptr;
            for (placeholder sum : sums) {
                if (sum.adds_to_nest())
                    group_depths[sum.subject] = MIN(group_depths[sum.subject], least_depth);
                if (sum.adds_to_nest() && entered_roots.contains(root_of_group(sum.subject)))
                    sum.kind = probe_kind::add_to_closed_nest;
                tree wide = create_tmp_reg(uint64_type_node);
                gimple_seq_add_stmt(&added, gimple_build_assign(wide, NOP_EXPR, sum.value));
                sum.value = wide;
                gimple_seq_add_stmt(&added, build_placeholder(sum));
            }
            gsi_insert_seq_on_edge_immediate(exit, added);
        }
    }

  private:
    void take(placeholder what, gimple *statement)
    {
        if (what.is(probe_kind::count)) {
            group_for(probe_kind::add_counts, NO_SITE, statement).safe_push(what.subject);
        } else if (what.is(probe_kind::entry)) {
            int root = sites[what.subject].root;
            group_for(probe_kind::add_to_open_nest, root, statement).safe_push(what.subject);
            least_depth = MIN(least_depth, sites[what.subject].depth);
            if (root == what.subject)
                entered_roots.safe_push(root);
        } else if (what.is(probe_kind::pure_call)) {
            note_saved_call(what);
        } else if (!what.is(probe_kind::exit)) {
            what.value = accumulate(what.value, statement);
            /* GCC may have copied the inner loop to another place, which shares its group. */
            if (what.adds_to_nest() && is_standby(root_of_group(what.subject)))
                what.subject = add_group(groups[what.subject].copy(), group_depths[what.subject]);
            sums.safe_push(what);
        }
    }

    /* Gives a variable that is 0 before the loop, and grows by `amount` before `statement`. */
    tree accumulate(tree amount, gimple *statement)
    {
        tree sum = create_tmp_reg(TREE_TYPE(amount), "calls");
        gsi_insert_on_edge_immediate(loop_preheader_edge(loop),
                                     gimple_build_assign(sum, build_zero_cst(TREE_TYPE(sum))));
        insert_before(statement, gimple_build_assign(sum, PLUS_EXPR, sum, amount));
        return sum;
    }

    call_group &group_for(probe_kind kind, int root, gimple *statement)
    {
        if (!rounds)
            rounds = accumulate(build_one_cst(rounds_type), statement);
        for (unsigned i = first_of_block; i < sums.length(); i++) {
            const placeholder &sum = sums[i];
            if (sum.value == rounds && sum.is(kind) &&
                (root == NO_SITE || root_of_group(sum.subject) == root))
                return groups[sum.subject];
        }
        sums.safe_push({kind, add_group(vNULL, UINT_MAX), rounds});
        return groups.last();
    }

    static int64_t add_group(call_group members, unsigned depth)
    {
        group_depths.safe_push(depth);
        groups.safe_push(members);
        return groups.length() - 1;
    }

    class loop *loop;
    tree rounds_type;
    auto_vec<placeholder> sums; /* to be added after the loop */
    auto_vec<int> entered_roots;
    unsigned least_depth = UINT_MAX; /* of the sites that are entered */

    /* Of the block being taken. */
    tree rounds = NULL_TREE;
    unsigned first_of_block = 0;
};

} // namespace

bool can_defer(const placeholder &what)
{
    return what.is(probe_kind::count) || what.adds_counts() || what.is(probe_kind::pure_call);
}

void defer_counts_in(class loop *loop, bool is_narrow)
{
    deferral taken(loop, is_narrow);
    basic_block *blocks = get_loop_body(loop);
    for (unsigned i = 0; i < loop->num_nodes; i++) {
        if (blocks[i]->loop_father == loop)
            taken.take_block(blocks[i]);
    }
    free(blocks);
    taken.add_after_loop();
}
