#include "plugin/lower/nest.h"

#include "abi/probe.h"
#include "plugin/lower/pin.h"
#include "plugin/lower/placeholders.h"
#include "plugin/lower/transactions.h"
#include "plugin/mark/marker.h"
#include "plugin/support/hash.h"

namespace
{

constexpr int UNREACHED = -2;

/* If an exception from the statement would leave a function that has C++'s personality, give it
 * an empty handler. That ends its block; gives what followed it there, or null. */
basic_block catch_in_passing(gimple *statement)
{
    if (!flag_exceptions || !cfun->eh->region_tree || !stmt_can_throw_external(cfun, statement))
        return nullptr;
    free_dominance_info(CDI_DOMINATORS);
    basic_block block = gimple_bb(statement);
    basic_block rest = stmt_ends_bb_p(statement) ? nullptr : split_block(block, statement)->dest;
    basic_block handler = create_empty_bb(block);
    add_bb_to_loop(handler, current_loops->tree_root);
    handler->count = profile_count::zero();

    eh_region region = gen_eh_region_cleanup(nullptr);
    eh_landing_pad pad = gen_eh_landing_pad(region);
    pad->post_landing_pad = gimple_block_label(handler);
    EH_LANDING_PAD_NR(pad->post_landing_pad) = pad->index;
    gimple_stmt_iterator end = gsi_last_bb(handler);
    gsi_insert_after(&end, gimple_build_resx(region->index), GSI_NEW_STMT);
    add_stmt_to_eh_lp(statement, pad->index);
    make_edge(block, handler, EDGE_EH)->probability = profile_probability::never();
    return rest;
}

class nest_finder
{
  public:
    explicit nest_finder(function *body) : body(body)
    {
        at_end.safe_grow(last_basic_block_for_fn(body));
        for (int &state : at_end)
            state = UNREACHED;
        at_end[ENTRY_BLOCK] = NO_SITE;
    }

    /* Leaves each statement's innermost site, plus one, in its uid. */
    void label_statements()
    {
        for_each_block_in_order(body, [&](basic_block block) { label_block(block); });
    }

    bool is_reached(basic_block block) const
    {
        return at_end[block->index] != UNREACHED;
    }

  private:
    static unsigned depth_of(int index)
    {
        return index == NO_SITE ? 0 : sites[index].depth;
    }

    /* Paths disagree only where they lead nowhere. A function with abnormal edges is never
     * inlined, so they land in its own body. */
    int state_at_start(basic_block block) const
    {
        int state = UNREACHED;
        edge incoming;
        edge_iterator edges;
        FOR_EACH_EDGE(incoming, edges, block->preds) {
            int before = at_end[incoming->src->index];
            if (before == UNREACHED)
                continue;
            if ((incoming->flags & (EDGE_ABNORMAL | EDGE_EH)) == EDGE_ABNORMAL)
                return has_note(body->decl, HAS_OWN_SITE) && !sites.is_empty() ? 0 : NO_SITE;
            if (state == UNREACHED || depth_of(before) < depth_of(state))
                state = before;
        }
        return state;
    }

    int site_for(const marker &entry, int parent)
    {
        bool is_known;
        uint64_t key = hasher().add(entry.function).add(entry.site_flags).add(parent).result();
        int &index = known.get_or_insert(key, &is_known);
        if (is_known)
            return index;
        index = sites.length();
        site made = {};
        made.function = entry.function;
        made.flags = entry.site_flags & ~MARKS_LOOP;
        made.is_loop = entry.site_flags & MARKS_LOOP;
        made.parent = parent;
        made.depth = depth_of(parent) + 1;
        bool joins = parent != NO_SITE &&
                     is_standby(parent) == bool(made.flags & SELPROF_SITE_STANDBY) &&
                     sites[sites[parent].root].nest_size < SELPROF_MAX_NODES;
        made.root = joins ? sites[parent].root : index;
        sites.safe_push(made);
        sites[made.root].nest_size++;
        return index;
    }

    void label_block(basic_block block)
    {
        int state = state_at_start(block);
        basic_block rest = nullptr;
        for (auto phi = gsi_start_phis(block); !gsi_end_p(phi); gsi_next(&phi))
            gimple_set_uid(gsi_stmt(phi), state + 1);
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            gimple *statement = gsi_stmt(position);
            marker found = read_marker(statement);
            int label = state;
            if (found.kind == marker_kind::entry) {
                label = state = site_for(found, state);
                sites[state].entries++;
                sites[state].lacks_cleanup = lacks_cleanup(statement);
                sites[state].entry_loop = block->loop_father;
            } else if (is_end(found.kind)) {
                while (label != NO_SITE && sites[label].function != found.function)
                    label = sites[label].parent;
                state = label == NO_SITE ? state : sites[label].parent;
            }
            gimple_set_uid(statement, label + 1);
            if (state != NO_SITE && sites[state].lacks_cleanup &&
                (rest = catch_in_passing(statement)))
                break;
        }
        at_end.safe_grow(last_basic_block_for_fn(body));
        at_end[block->index] = state;
        if (state != NO_SITE && sites[state].lacks_cleanup)
            add_cleanup(block, sites[state]);
        if (rest)
            label_block(rest);
    }

    /* LTO can inline C into C++, where no personality routine of ours will end its call. */
    void add_cleanup(basic_block block, const site &innermost)
    {
        edge outgoing;
        edge_iterator edges;
        FOR_EACH_EDGE(outgoing, edges, block->succs) {
            if (!(outgoing->flags & EDGE_EH))
                continue;
            basic_block cleanup = split_edge(outgoing);
            gimple_stmt_iterator end = gsi_last_bb(cleanup);
            for (const site *left = &innermost; left && left->lacks_cleanup;
                 left = left->parent == NO_SITE ? nullptr : &sites[left->parent])
                gsi_insert_after(&end,
                                 build_marker({marker_kind::unwind, left->function, 0},
                                              integer_zero_node, UNKNOWN_LOCATION),
                                 GSI_NEW_STMT);
            at_end.safe_grow(last_basic_block_for_fn(body));
            label_block(cleanup);
            return;
        }
    }

    function *body;
    auto_vec<int> at_end;
    id_map<int> known;
};

bool has_markers(function *body)
{
    bool is_found = false;
    for_each_statement(body, [&](gimple *statement) {
        is_found |= read_marker(statement).kind != marker_kind::none;
    });
    return is_found;
}

/* Builtins for single instructions, such as vector intrinsics, are not declared to throw nothing.
 * So an `unwind` marker would give each an edge that the plain build does not have. */
void drop_false_exception_edges(function *body)
{
    if (body->can_throw_non_call_exceptions)
        return;
    free_dominance_info(CDI_DOMINATORS);
    bool has_changed = false;
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        gcall *last = safe_dyn_cast<gcall *>(gsi_stmt(gsi_last_nondebug_bb(block)));
        if (last && callee_of(last) && !is_real_call(last) && lookup_stmt_eh_lp(last) > 0) {
            gimple_call_set_nothrow(last, true);
            maybe_clean_eh_stmt(last);
            has_changed |= gimple_purge_dead_eh_edges(block);
        }
    }
    if (has_changed)
        cleanup_tree_cfg();
}

/* Null for an end whose entry is not to be found. */
gimple *placeholder_for(const marker &found, int index, bool may_order_memory)
{
    if (found.kind == marker_kind::count)
        return build_placeholder({probe_kind::count, int64_t(found.function), NULL_TREE});
    if (index == NO_SITE)
        return nullptr;
    probe_kind kind = found.kind == marker_kind::entry  ? probe_kind::entry
                      : found.kind == marker_kind::exit ? probe_kind::exit
                                                        : probe_kind::unwind;
    return build_placeholder({kind, index, NULL_TREE},
                             may_order_memory && sites[index].flags & SELPROF_SITE_TIMED);
}

void replace_marker(gimple *statement, gimple *replacement)
{
    if (replacement) {
        gimple_set_location(replacement, gimple_location(statement));
        insert_before(statement, replacement);
    }
    remove_marker(statement);
}

} // namespace

unsigned find_nests(function *body)
{
    bool is_transactional = drop_markers_in_transactions(body);
    if (!has_markers(body))
        return 0;
    has_placeholders = true;
    drop_false_exception_edges(body);
    nest_finder finder(body);
    finder.label_statements();
    if (!is_transactional)
        pin_work(body);

    /* A timed call holds its loads and stores, unless that could stop a pure call being hoisted. */
    bool may_order_memory = true;
    for_each_statement(body,
                       [&](gimple *statement) { may_order_memory &= !is_pure_call(statement); });
    for_each_statement(body, [&](gimple *statement) {
        marker found = read_marker(statement);
        if (found.kind == marker_kind::none)
            return;
        int index = static_cast<int>(gimple_uid(statement)) - 1;
        replace_marker(statement, finder.is_reached(gimple_bb(statement))
                                      ? placeholder_for(found, index, may_order_memory)
                                      : nullptr);
    });
    mark_virtual_operands_for_renaming(body);
    return TODO_update_ssa_only_virtuals;
}
