#include "plugin/lower/dead_loops.h"

#include "plugin/lower/liveness.h"
#include "plugin/lower/pure_calls.h"
#include "plugin/select/catalog.h"

namespace
{

template <typename Visitor> void for_each_statement_in(class loop *loop, Visitor visit)
{
    basic_block *blocks = get_loop_body(loop);
    for (unsigned i = 0; i < loop->num_nodes; i++)
        for_each_statement(blocks[i], visit);
    free(blocks);
}

template <typename Test> bool has_statement(class loop *loop, Test is_wanted)
{
    bool is_found = false;
    for_each_statement_in(loop, [&](gimple *statement) { is_found |= is_wanted(statement); });
    return is_found;
}

/* The outermost loops that only read memory, and may be run again and again. One that is run once,
 * or reads nothing, is there to be measured. */
void list_searches(class loop *outer, vec<class loop *> &found)
{
    bool is_repeated = loop_outer(outer) ||
                       cgraph_node::get(cfun->decl)->frequency != NODE_FREQUENCY_EXECUTED_ONCE;
    for (class loop *loop = outer->inner; loop; loop = loop->next) {
        if (has_statement(loop, has_effect))
            list_searches(loop, found);
        else if (is_repeated && has_statement(loop, gimple_assign_load_p))
            found.safe_push(loop);
    }
}

bool can_go(const placeholder &what)
{
    if (what.is(probe_kind::entry))
        return !(demands_of(what.subject) & ~SELPROF_SITE_NAMED);
    return !what.is_choice();
}

/* The branches, placeholders and pins that depend on what a dead loop does. */
class dependents
{
  public:
    explicit dependents(class loop *loop)
    {
        for_each_statement_in(loop, [&](gimple *statement) { add(statement); });
        while (!pending.is_empty())
            follow(pending.pop());
    }

    auto_vec<gcond *> branches;
    auto_vec<gimple *> placeholders, pins;

  private:
    void add(gimple *statement)
    {
        if (!seen.add(statement))
            pending.safe_push(statement);
    }

    void add_phis_of(basic_block block)
    {
        for (auto phi = gsi_start_phis(block); !gsi_end_p(phi); gsi_next(&phi))
            add(phi.phi());
    }

    void add(basic_block block)
    {
        add_phis_of(block);
        for_each_statement(block, [&](gimple *statement) { add(statement); });
    }

    /* Adds the blocks up to where the branch's ways meet again. */
    void follow_ways_from(basic_block block)
    {
        basic_block join = get_immediate_dominator(CDI_POST_DOMINATORS, block);
        add_phis_of(join);
        for (edge way : *block->succs) {
            for (basic_block next = way->dest; next != join;
                 next = get_immediate_dominator(CDI_POST_DOMINATORS, next))
                add(next);
        }
    }

    void follow(gimple *statement)
    {
        if (gcond *branch = dyn_cast<gcond *>(statement)) {
            branches.safe_push(branch);
            follow_ways_from(gimple_bb(branch));
        } else if (read_placeholder(statement)) {
            placeholders.safe_push(statement);
        } else if (is_pin(statement)) {
            pins.safe_push(statement);
        }
        tree result =
            is_a<gphi *>(statement) ? gimple_phi_result(statement) : gimple_get_lhs(statement);
        if (!result || TREE_CODE(result) != SSA_NAME || virtual_operand_p(result))
            return;
        imm_use_iterator uses;
        use_operand_p use;
        FOR_EACH_IMM_USE_FAST(use, uses, result) {
            add(USE_STMT(use));
        }
    }

    hash_set<gimple *> seen;
    auto_vec<gimple *> pending;
};

/* By block: the first edge of a shortest way to the function's exit. */
void find_ways_out(vec<edge> &ways)
{
    ways.safe_grow_cleared(last_basic_block_for_fn(cfun));
    auto_vec<basic_block> queue;
    queue.safe_push(EXIT_BLOCK_PTR_FOR_FN(cfun));
    for (unsigned i = 0; i < queue.length(); i++) {
        edge incoming;
        edge_iterator edges;
        FOR_EACH_EDGE(incoming, edges, queue[i]->preds) {
            if (!ways[incoming->src->index]) {
                ways[incoming->src->index] = incoming;
                queue.safe_push(incoming->src);
            }
        }
    }
}

void note_lost_calls(const placeholder &what)
{
    if (what.is(probe_kind::entry))
        write_saved_calls(sites[what.subject].function);
    else if (what.is(probe_kind::count))
        write_saved_calls(what.subject);
    else if (what.is(probe_kind::pure_call))
        note_saved_call(what);
    else if (what.adds_counts())
        for (uint64_t member : groups[what.subject])
            write_saved_calls(what.adds_to_nest() ? sites[member].function : member);
}

/* Each branch that depends on the loop now takes the shortest way out. That is a way which the
 * program has, so every call on it still ends. */
void cut(class loop *loop, const vec<edge> &ways_out, hash_set<gimple *> &doubtful)
{
    dependents found(loop);
    for (gimple *statement : found.placeholders) {
        if (!can_go(read_placeholder(statement)))
            return;
    }
    for (gcond *branch : found.branches) {
        if (ways_out[gimple_bb(branch)->index]->flags & EDGE_TRUE_VALUE)
            gimple_cond_make_true(branch);
        else
            gimple_cond_make_false(branch);
        update_stmt(branch);
    }
    for (gimple *statement : found.placeholders) {
        note_lost_calls(read_placeholder(statement));
        doubtful.add(statement);
    }
    /* A pin would keep a load that may not be safe on that way. */
    for (gimple *pin : found.pins)
        remove_statement(pin);
}

/* The source might not have made the calls that lie wholly on the way that is left. */
void remove_whole_calls(basic_block block, hash_set<gimple *> &doubtful)
{
    auto_vec<gimple *> open;
    for_each_statement(block, [&](gimple *statement) {
        placeholder what =
            doubtful.contains(statement) ? read_placeholder(statement) : placeholder{};
        if (what.is(probe_kind::entry)) {
            open.safe_push(statement);
        } else if (what.is(probe_kind::exit) && !open.is_empty()) {
            remove_statement(open.pop());
            remove_statement(statement);
        } else if (what.is(probe_kind::count) || what.adds_counts()) {
            remove_statement(statement);
        }
    });
}

} // namespace

unsigned cut_dead_loops(function *body)
{
    auto_vec<class loop *> searches;
    if (has_placeholders && flag_tree_dce && optimize >= 2)
        list_searches(loops_for_fn(body)->tree_root, searches);
    if (searches.is_empty())
        return 0;
    add_noreturn_fake_exit_edges();
    connect_infinite_loops_to_exit();
    calculate_dominance_info(CDI_POST_DOMINATORS);
    hash_set<gimple *> needed, doubtful;
    find_needed_statements(needed);
    auto_vec<edge> ways_out;
    find_ways_out(ways_out);
    for (class loop *loop : searches) {
        if (!has_statement(loop, [&](gimple *each) { return needed.contains(each); }))
            cut(loop, ways_out, doubtful);
    }
    free_dominance_info(CDI_POST_DOMINATORS);
    remove_fake_exit_edges();
    cleanup_tree_cfg();
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        remove_whole_calls(block, doubtful);
    }
    return 0;
}
