#include "plugin/lower/loops.h"

#include "plugin/lower/deferral.h"
#include "plugin/lower/placeholders.h"
#include "plugin/support/port.h"

namespace
{

enum class verdict {
    clean, /* it has no placeholder, and no obstacle to deferring in the loop around it */
    defer,
    trial,
    leave
};

/* GCC's limit for unrolling a loop completely. */
constexpr int FEW_ROUNDS = 16;

/* Calls that GCC can vectorise, or that it makes only to set errno. */
bool is_arithmetic_call(const gimple *statement)
{
    tree callee = callee_of(statement);
    if (!callee)
        return false;
    if (gimple_call_builtin_p(statement, BUILT_IN_NORMAL) &&
        associated_internal_fn(callee) != IFN_LAST)
        return true;
    return is_pure_call(statement) &&
           ((DECL_EXTERNAL(callee) && fndecl_built_in_p(callee)) ||
            lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee)));
}

bool is_obstacle(const gimple *statement)
{
    if (is_annotation(statement) || is_pin(statement))
        return false;
    if (is_real_call(statement))
        return !is_arithmetic_call(statement);
    return is_opaque_asm(statement) || gimple_has_volatile_ops(statement);
}

bool has_trip_count(class loop *loop)
{
    bool is_found = false;
    for (edge exit : get_loop_exit_edges(loop)) {
        tree_niter_desc rounds;
        if (exit->flags & EDGE_COMPLEX)
            return false;
        is_found = is_found || number_of_iterations_exit_assumptions(loop, exit, &rounds, nullptr);
    }
    return is_found;
}

bool has_few_rounds(class loop *loop)
{
    HOST_WIDE_INT rounds = max_stmt_executions_int(loop);
    return rounds >= 0 && rounds <= FEW_ROUNDS;
}

class surveyor
{
  public:
    surveyor(function *body, bool is_among_loop_passes) : is_among_loop_passes(is_among_loop_passes)
    {
        verdicts.safe_grow_cleared(number_of_loops(body));
        open_sites.safe_grow_cleared(last_basic_block_for_fn(body));
        for (const call_group &group : groups)
            deferred_entries += group.length();
        for (class loop *loop = loops_for_fn(body)->tree_root->inner; loop; loop = loop->next)
            survey(loop);
    }

    /* Inner loops come before the ones around them. */
    auto_vec<class loop *> deferred, trials;

  private:
    struct findings {
        bool has_placeholders, has_obstacle, has_timed_call, has_conditional_call;
        bool has_timed_loop; /* an inner loop is a row */
        bool touches_memory; /* also in an inner loop */
        unsigned entries;
    };

    findings survey(class loop *loop)
    {
        findings found = {};
        for (class loop *inner = loop->inner; inner; inner = inner->next) {
            found.touches_memory |= survey(inner).touches_memory;
            found.has_placeholders |= verdicts[inner->num] == verdict::defer;
            found.has_obstacle |= verdicts[inner->num] > verdict::defer;
        }
        if (!found.has_obstacle)
            scan(loop, found);
        verdict made = verdicts[loop->num] = judge(loop, found);
        if (made == verdict::defer || made == verdict::trial) {
            deferred.safe_push(loop);
            deferred_entries += found.entries;
        }
        if (made == verdict::trial)
            trials.safe_push(loop);
        return found;
    }

    verdict judge(class loop *loop, const findings &found) const
    {
        if (found.has_obstacle)
            return verdict::leave;
        if (!found.has_placeholders)
            return verdict::clean;
        if (deferred_entries + found.entries > MAX_BRIEF_COUNTS || !has_trip_count(loop))
            return verdict::leave;
        if (!found.has_timed_call && !found.has_timed_loop && has_few_rounds(loop))
            return verdict::defer;
        bool needs_trial = found.has_timed_call || found.has_conditional_call;
        if (!loop->inner)
            return !needs_trial           ? verdict::defer
                   : is_among_loop_passes ? verdict::trial
                                          : verdict::leave;
        /* GCC may delete such a nest at any depth, or replace it with a formula. */
        if (!needs_trial && !found.has_timed_loop && !found.touches_memory && is_among_loop_passes)
            return verdict::defer;
        /* A nest of loops gets no trial, but `omp simd` says what the program wants. */
        return (!needs_trial || loop->force_vectorize) && is_transformed_as_nest(loop)
                   ? verdict::defer
                   : verdict::leave;
    }

    /* Counts of a deferred loop show only when it ends, so outer loops are left alone where GCC
     * would not interchange, jam, vectorise or replace them. It looks for a memset in two loops at
     * once, and gives up on both if the outer one has a placeholder. */
    bool is_transformed_as_nest(const class loop *loop) const
    {
        return is_among_loop_passes && !loop->inner->next && !loop->inner->inner &&
               (flag_loop_interchange || flag_unroll_jam || flag_tree_loop_distribute_patterns ||
                loop->force_vectorize);
    }

    /* Each round must end the calls that it begins, also where it leaves the loop. */
    void scan(class loop *loop, findings &found)
    {
        basic_block *blocks = get_loop_body_in_bfs_order(loop);
        open_sites[loop->header->index] = 0;
        for (unsigned i = 0; i < loop->num_nodes && !found.has_obstacle; i++) {
            basic_block block = blocks[i];
            int open = open_sites[block->index];
            if (block->loop_father == loop)
                for_each_statement(block, [&](gimple *statement) { scan(statement, open, found); });
            edge next;
            edge_iterator edges;
            FOR_EACH_EDGE(next, edges, block->succs) {
                if (next->dest == loop->header || !flow_bb_inside_loop_p(loop, next->dest))
                    found.has_obstacle |= open != 0;
                else
                    open_sites[next->dest->index] = open;
            }
        }
        free(blocks);
    }

    static void scan(gimple *statement, int &open, findings &found)
    {
        placeholder what = read_placeholder(statement);
        if (!what) {
            found.has_obstacle |= is_obstacle(statement);
            found.touches_memory |= gimple_vuse(statement) && !is_annotation(statement);
            return;
        }
        found.has_placeholders = true;
        if (what.is(probe_kind::exit)) {
            found.has_obstacle |= --open < 0;
        } else if (what.is(probe_kind::entry)) {
            unsigned flags = demands_of(what.subject);
            /* A nest that begins within another one's call could not find its caller after the
             * loop. */
            found.has_obstacle |= open && is_root(what.subject);
            open++;
            found.entries++;
            found.has_obstacle |= (flags & ~SELPROF_SITE_NAMED) != 0;
            bool is_loop = sites[what.subject].is_loop && gimple_bb(statement)->loop_father->inner;
            bool &is_timed = is_loop ? found.has_timed_loop : found.has_timed_call;
            is_timed = is_timed || flags || is_root(what.subject) || !port::has_brief_sites() ||
                       !exits_soon(statement);
        } else if (!can_defer(what)) {
            found.has_obstacle = true;
        }
        basic_block block = gimple_bb(statement);
        found.has_conditional_call |=
            !what.is(probe_kind::exit) &&
            !dominated_by_p(CDI_DOMINATORS, block->loop_father->latch, block);
    }

    bool is_among_loop_passes;
    auto_vec<verdict> verdicts; /* by loop */
    auto_vec<int> open_sites;   /* by block: how many of the loop's calls are open at its start */
    unsigned deferred_entries = 0;
};

bool has_placeholder_in_loop(function *body)
{
    bool is_found = false;
    if (has_placeholders && number_of_loops(body) > 1)
        for_each_statement(body, [&](gimple *statement) {
            is_found |= is_in_loop(statement) && read_placeholder(statement);
        });
    return is_found;
}

/* The loop itself becomes the version that is taken if the choice is true. Both keep the whole
 * execution count, as each is to be optimised as if it were the only one. */
bool add_probed_version(class loop *loop)
{
    placeholder choice = {probe_kind::loop_choice, 0, make_ssa_name(boolean_type_node)};
    profile_probability whole = profile_probability::always();
    basic_block test;
    initialize_original_copy_tables();
    bool is_copied = loop_version(loop, choice.value, &test, whole, whole, whole, whole, true);
    free_original_copy_tables();
    if (is_copied)
        insert_before(gsi_stmt(gsi_last_bb(test)), build_placeholder(choice));
    return is_copied;
}

bool defer_all(function *body, bool is_among_loop_passes)
{
    surveyor found(body, is_among_loop_passes);
    auto_vec<bool> is_narrow;
    for (class loop *loop : found.deferred) {
        HOST_WIDE_INT rounds = max_stmt_executions_int(loop);
        is_narrow.safe_push(rounds >= 0 && rounds <= UINT32_MAX);
    }
    hash_set<class loop *> uncopied;
    for (class loop *loop : found.trials) {
        if (!add_probed_version(loop))
            uncopied.add(loop);
    }
    if (!found.trials.is_empty())
        update_ssa(TODO_update_ssa);
    for (unsigned i = 0; i < found.deferred.length(); i++) {
        if (!uncopied.contains(found.deferred[i]))
            defer_counts_in(found.deferred[i], is_narrow[i]);
    }
    return !found.deferred.is_empty();
}

struct version {
    unsigned loops, wide_statements;
};

/* A call is one to memset or the like: the loop had no others, or the same in both versions. */
bool is_wide(const gimple *statement)
{
    tree result = gimple_get_lhs(statement);
    return is_real_call(statement) || (result && VECTOR_TYPE_P(TREE_TYPE(result)));
}

version look_at(edge start)
{
    version seen = {};
    if (!single_pred_p(start->dest) && start->dest->loop_father->header != start->dest)
        return seen;
    for (basic_block block : get_all_dominated_blocks(CDI_DOMINATORS, start->dest)) {
        seen.loops += block->loop_father->header == block;
        for_each_statement(block,
                           [&](gimple *statement) { seen.wide_statements += is_wide(statement); });
    }
    return seen;
}

bool has_gained(const gimple *choice)
{
    edge chosen = edge_if_chosen(choice);
    if (!chosen)
        return true;
    basic_block test = chosen->src;
    version deferred = look_at(chosen);
    version probed = look_at(EDGE_SUCC(test, EDGE_SUCC(test, 0) == chosen));
    return !deferred.loops || deferred.wide_statements > probed.wide_statements;
}

} // namespace

unsigned defer_counts_early(function *body)
{
    if (!has_placeholder_in_loop(body))
        return 0;
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    if (defer_all(body, false))
        update_ssa(TODO_update_ssa);
    free_numbers_of_iterations_estimates(body);
    scev_finalize();
    loop_optimizer_finalize();
    return TODO_cleanup_cfg;
}

unsigned defer_counts(function *body)
{
    if (!has_placeholder_in_loop(body) || !defer_all(body, true))
        return 0;
    rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
    free_numbers_of_iterations_estimates(body);
    scev_reset();
    return 0;
}

unsigned judge_loop_trials(function *body)
{
    auto_vec<gimple *> choices;
    list_placeholders(body, probe_kind::loop_choice, choices);
    if (choices.is_empty())
        return 0;
    calculate_dominance_info(CDI_DOMINATORS);
    for (gimple *choice : choices)
        settle_choice(choice, has_gained(choice));
    return TODO_cleanup_cfg;
}
