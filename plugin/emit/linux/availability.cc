#include "plugin/emit/linux/availability.h"

namespace
{

bool may_switch_stacks(const gimple *statement)
{
    if (const gasm *text = dyn_cast<const gasm *>(statement))
        return gimple_asm_clobbers_memory_p(text) && *gimple_asm_string(text) &&
               !read_placeholder(statement);
    return is_real_call(statement) &&
           (gimple_call_flags(statement) & ECF_RETURNS_TWICE ||
            !(gimple_call_flags(statement) & (ECF_CONST | ECF_PURE | ECF_LEAF)));
}

unsigned after(const placeholder &found, unsigned state)
{
    if (found.is(probe_kind::count) || found.is(probe_kind::load_counters))
        return state | COUNTERS_LOADED;
    if (found.is(probe_kind::entry) || found.is(probe_kind::check_owner) ||
        found.is(probe_kind::add_to_open_nest))
        return state | OWNER_CHECKED;
    return found.is_end() && is_root(found.subject) ? state & ~OWNER_CHECKED : state;
}

unsigned pass_through(basic_block block, const vec<unsigned char> &at_end,
                      vec<unsigned char> &before)
{
    unsigned state = ALL_AVAILABLE;
    edge incoming;
    edge_iterator edges;
    FOR_EACH_EDGE(incoming, edges, block->preds) {
        state &= at_end[incoming->src->index];
    }
    for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
        const gimple *statement = gsi_stmt(position);
        placeholder found = read_placeholder(statement);
        if (found) {
            before[gimple_uid(statement)] = state;
            state = after(found, state);
        } else if (may_switch_stacks(statement) ||
                   (cfun->has_nonlocal_label && is_real_call(statement))) {
            state = 0;
        }
    }
    return state;
}

struct needs {
    bool may_switch_stacks, counts, has_root;
    int inner_site; /* plus one */
};

void note_needs(const gimple *statement, needs &found_so_far)
{
    placeholder found = read_placeholder(statement);
    found_so_far.may_switch_stacks |= may_switch_stacks(statement);
    found_so_far.counts |= found.is(probe_kind::count);
    if (found.is(probe_kind::add_to_open_nest))
        found_so_far.inner_site = groups[found.subject][0] + 1;
    else if ((found.is(probe_kind::entry) || found.is_end()) && is_root(found.subject))
        found_so_far.has_root = true;
    else if (found.is(probe_kind::entry))
        found_so_far.inner_site = found.subject + 1;
}

void insert_before_loop(class loop *loop, const placeholder &what)
{
    edge incoming;
    edge_iterator edges;
    FOR_EACH_EDGE(incoming, edges, loop->header->preds) {
        if (!flow_bb_inside_loop_p(loop, incoming->src) && !(incoming->flags & EDGE_COMPLEX))
            gsi_insert_on_edge(incoming, build_placeholder(what));
    }
}

void visit_loop(class loop *loop, const vec<needs> &by_loop)
{
    for (; loop; loop = loop->next) {
        const needs &found = by_loop[loop->num];
        if (found.may_switch_stacks || !loop->header) {
            visit_loop(loop->inner, by_loop);
            continue;
        }
        if (found.counts)
            insert_before_loop(loop, {probe_kind::load_counters, 0, NULL_TREE});
        if (found.inner_site && !found.has_root)
            insert_before_loop(loop, {probe_kind::check_owner, found.inner_site - 1, NULL_TREE});
    }
}

} // namespace

void find_availability(function *body, vec<unsigned char> &before)
{
    auto_vec<int> order;
    order.safe_grow(n_basic_blocks_for_fn(body));
    int count = pre_and_rev_post_order_compute_fn(body, nullptr, order.address(), false);
    auto_vec<unsigned char> at_end;
    at_end.safe_grow(last_basic_block_for_fn(body));
    memset(at_end.address(), ALL_AVAILABLE, at_end.length());
    at_end[ENTRY_BLOCK] = 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int i = 0; i < count; i++) {
            unsigned state = pass_through(BASIC_BLOCK_FOR_FN(body, order[i]), at_end, before);
            has_changed |= state != at_end[order[i]];
            at_end[order[i]] = state;
        }
    }
}

void load_before_loops(function *body)
{
    if (!optimize || !loops_for_fn(body) || loops_state_satisfies_p(body, LOOPS_NEED_FIXUP))
        return;
    auto_vec<needs> by_loop;
    by_loop.safe_grow_cleared(number_of_loops(body));
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            for (class loop *loop = block->loop_father; loop_outer(loop); loop = loop_outer(loop))
                note_needs(gsi_stmt(position), by_loop[loop->num]);
        }
    }
    visit_loop(loops_for_fn(body)->tree_root->inner, by_loop);
    gsi_commit_edge_inserts();
}
