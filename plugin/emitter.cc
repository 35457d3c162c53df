#include "plugin/emitter.h"

void emitter::link(gimple *test, basic_block aside, gimple *detour)
{
    edge onward = split_block(gimple_bb(test), test);
    edge out = make_edge(onward->src, aside, 0);
    /* Not "never": GCC would move the detour to another section, and lengthen the jump. */
    out->probability = profile_probability::very_unlikely();
    onward->probability = out->probability.invert();
    make_single_succ_edge(aside, onward->dest, EDGE_FALLTHRU);
    aside->count = out->count();
    if (current_loops)
        add_bb_to_loop(aside, onward->src->loop_father);

    gimple_stmt_iterator end = gsi_last_bb(aside);
    gimple_set_location(detour, gimple_location(next));
    gsi_insert_after(&end, detour, GSI_NEW_STMT);
}
