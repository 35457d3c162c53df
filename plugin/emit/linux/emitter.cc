#include "plugin/emit/linux/emitter.h"

void emitter::link(gimple *branch, basic_block slow_block, gimple_seq slow_path)
{
    edge onward = split_block(gimple_bb(branch), branch);
    edge out = make_edge(onward->src, slow_block, 0);
    if (is_a<gcond *>(branch)) {
        out->flags = EDGE_TRUE_VALUE;
        onward->flags = EDGE_FALSE_VALUE;
    }
    /* Not "never": GCC would move the slow path to another section, and lengthen the jump. */
    out->probability = profile_probability::very_unlikely();
    onward->probability = out->probability.invert();
    make_single_succ_edge(slow_block, onward->dest, EDGE_FALLTHRU);
    slow_block->count = out->count();
    if (current_loops)
        add_bb_to_loop(slow_block, onward->src->loop_father);

    gimple_stmt_iterator end = gsi_last_bb(slow_block);
    gsi_insert_seq_after(&end, slow_path, GSI_NEW_STMT);
}

bool emitter::deserves_slow_paths() const
{
    constexpr int RARE = 2; /* as in: run in less than one call in two */
    profile_count count = gimple_bb(next)->count;
    return !is_in_long_block && optimize_bb_for_speed_p(gimple_bb(next)) &&
           !(count.apply_scale(RARE, 1) < ENTRY_BLOCK_PTR_FOR_FN(cfun)->count);
}

bool is_long(basic_block block)
{
    constexpr unsigned MANY_OPERATIONS = 24;
    unsigned operations = 0;
    for_each_statement(block,
                       [&](gimple *statement) { operations += is_gimple_assign(statement); });
    return operations >= MANY_OPERATIONS;
}
