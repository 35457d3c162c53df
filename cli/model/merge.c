#include "cli/model/merge.h"

#include <math.h>

#include "cli/model/aggregate.h"
#include "cli/model/durations.h"
#include "cli/model/scope.h"
#include "cli/model/slowest.h"
#include "cli/model/values.h"

/* A stack with all that has been derived from it, in arrays parallel to its nodes. */
struct derived_stack {
    const struct profile_stack *stack;
    struct outcome *outcomes;
    struct beneath *beneath;
    bool *reached;      /* it or a node beneath it has calls or time */
    bool *inside;       /* the scope */
    GPtrArray *metrics; /* may be NULL */
};

/* Where a node went in an aggregate. */
struct placement {
    struct row *row;
    struct call_path *path;
    double timed_self_ns; /* of the node, or of the nearest caller that is not brief */
};

static const struct profile_node *node_at(const struct derived_stack *derived, guint index)
{
    return &g_array_index(derived->stack->nodes, struct profile_node, index);
}

/* Once a survey has switched a function off, its time is its caller's. So is the time before. */
static void fold_switched_off(const struct merge *merge, const struct profile_stack *stack,
                              struct outcome *outcomes)
{
    g_autofree uint32_t *owners = g_new(uint32_t, stack->nodes->len);
    for (guint index = 0; index < stack->nodes->len; index++) {
        const struct profile_node *node = stack_node(stack, index);
        owners[index] = index;
        if (node->parent == PROFILE_NO_NODE || !is_switched_off(merge, node->function))
            continue;
        owners[index] = owners[node->parent];
        outcomes[owners[index]].self += outcomes[index].self;
        outcomes[owners[index]].self_running += outcomes[index].self_running;
    }
}

/* Adds the wall and running time of the stack's outermost calls to `times`. */
static void derive(const struct merge *merge, const struct profile_stack *stack,
                   struct derived_stack *derived, struct merged_times *times)
{
    guint count = stack->nodes->len;
    struct outcome *outcomes = outcome_derive(merge->profile, stack, merge->end);
    extrapolation_apply(merge->comparisons, merge->profile, stack, outcomes);
    if (merge->model->functions->have_parts)
        team_time_borrowed(stack, outcomes);
    outcome_split(stack, merge->end, outcomes);
    if (merge->switched_off)
        fold_switched_off(merge, stack, outcomes);
    *derived = (struct derived_stack){
        .stack = stack,
        .outcomes = outcomes,
        .beneath = error_bound_survey(&merge->calibration, stack, outcomes),
        .reached = g_new0(bool, count),
        .inside = scope_find_nodes(merge->model, stack),
        .metrics = metrics_derive(merge->model->functions, stack),
    };
    if (merge->model->scope.under)
        scope_restore_totals(stack, derived->inside, derived->outcomes);
    double ticks = 0, running_ticks = 0;
    for (guint index = count; index--;) {
        const struct profile_node *node = node_at(derived, index);
        const struct outcome *outcome = &derived->outcomes[index];
        derived->reached[index] |= outcome->calls || outcome->total || outcome->self;
        if (node->parent != PROFILE_NO_NODE && derived->inside[node->parent]) {
            derived->reached[node->parent] |= derived->reached[index];
        } else if (derived->inside[index]) {
            ticks += outcome->total;
            running_ticks += outcome->running;
        }
    }
    times->probed_ns += ticks * merge->calibration.ns_per_tick;
    times->cpu_ns += running_ticks * merge->calibration.ns_per_tick;
}

static unsigned flags_of(const struct merge *merge, const struct profile_node *node,
                         const struct outcome *outcome)
{
    if (merge->profile->firmware.is_untimed)
        return FLAG_COUNTED;
    if (node->lacks_times)
        return FLAG_COUNTED;
    if (node->site_flags & SELPROF_SITE_BRIEF)
        return FLAG_BRIEF | FLAG_SAMPLED;
    /* A coroutine's first resumption lies within its own call, and a borrowed node is no call. */
    bool recursive =
        outcome->reenters && !(node->site_flags & (SELPROF_SITE_RESUMED | SELPROF_SITE_BORROWED));
    return (recursive ? FLAG_RECURSIVE : 0) |
           (!outcome->reenters || outcome->total ? FLAG_TIMED : 0) |
           (outcome->unclocked || node_extras(node)->sampled_total ? FLAG_SAMPLED : 0) |
           (outcome->has_sampled_self ? FLAG_SAMPLED_SELF : 0) |
           (outcome->is_disputed ? FLAG_DISPUTED : 0) | (outcome->was_starved ? FLAG_STARVED : 0) |
           (node->path_flags & SELPROF_PATH_MERGED ? FLAG_MERGED : 0) |
           (node->path_flags & SELPROF_PATH_APPROXIMATE ? FLAG_APPROXIMATE : 0);
}

static void add_cost(struct aggregate *aggregate, struct row *row, double cost_ns)
{
    row->overhead_ns += cost_ns;
    aggregate->overhead_ns += cost_ns;
}

static struct row *row_of(const struct merge *merge, struct aggregate *aggregate, uint64_t function)
{
    return aggregate_row(aggregate, functions_find(merge->model->functions, function));
}

static bool is_hidden(const struct merge *merge, uint64_t function)
{
    return function_is_hidden(functions_find(merge->model->functions, function));
}

static void add_counted_calls(struct row *row, uint64_t calls)
{
    row->sums.calls += calls;
    row->sums.flags |= FLAG_COUNTED;
    row->counted_calls += calls;
}

static void add_nodes(const struct merge *merge, struct aggregate *aggregate,
                      const struct derived_stack *derived, double counting_share)
{
    double ns_per_tick = merge->calibration.ns_per_tick;
    const struct model *model = merge->model;
    bool keeps_paths = model_keeps_paths(model, aggregate);
    g_autofree struct placement *placements = g_new0(struct placement, derived->stack->nodes->len);
    for (guint index = 0; index < derived->stack->nodes->len; index++) {
        if (!derived->reached[index] || !derived->inside[index])
            continue;
        const struct profile_node *node = node_at(derived, index);
        const struct outcome *outcome = &derived->outcomes[index];
        struct sums sums = {
            .calls = outcome->calls,
            .total_ns = outcome->total * ns_per_tick,
            .self_ns = outcome->self * ns_per_tick,
            .running_ns = outcome->running * ns_per_tick,
            .self_running_ns = outcome->self_running * ns_per_tick,
            .flags = flags_of(merge, node, outcome),
            .metrics = derived->metrics ? derived->metrics->pdata[index] : NULL,
        };
        struct placement caller =
            node->parent == PROFILE_NO_NODE ? (struct placement){0} : placements[node->parent];
        struct function *function = functions_find(model->functions, node->function);
        if (function_is_hidden(function)) {
            placements[index] = caller;
            continue;
        }

        struct row *row = aggregate_row(aggregate, function);
        add_cost(aggregate, row, running_cost_of(&merge->calibration, node, outcome->self_running));
        if (is_switched_off(merge, node->function)) {
            placements[index] = caller;
            add_counted_calls(row, outcome->calls);
            row->sums.flags |= FLAG_SWITCHED_OFF;
            if (caller.row && sums.self_ns > caller.row->switched_off_callee_ns) {
                caller.row->switched_off_callee = row->function;
                caller.row->switched_off_callee_ns = sums.self_ns;
            }
            continue;
        }
        /* It has been switched to `count` since. */
        if (row->function->standby && row->function->mode == SELECTION_COUNT)
            row->function->mode = SELECTION_AUTO;

        placements[index].row = row;
        placements[index].timed_self_ns =
            sums.flags & FLAG_BRIEF ? caller.timed_self_ns : fmax(sums.self_ns, 0);
        sums_add(&row->sums, &sums);
        row->open += outcome->open;
        row->unwound += outcome->unwound;
        if (node->site_flags & SELPROF_SITE_RESUMED)
            row->resumes = true;
        else if (!node->calls)
            row->inherited_ns += sums.total_ns;
        if (sums.flags & FLAG_BRIEF)
            row->brief_calls += outcome->calls;
        if (sums.flags & FLAG_COUNTED)
            row->counted_calls += outcome->calls;
        if (sums.flags & FLAG_MERGED)
            aggregate->merged_sampled_ns += fmax(node->sampled_self, 0) * ns_per_tick;
        if (node_extras(node)->sampled_longest)
            row->max_ns = fmax(row->max_ns, node_extras(node)->sampled_longest * ns_per_tick);
        error_bound_add_node(row, &merge->calibration, node, outcome, &derived->beneath[index],
                             placements[index].timed_self_ns, counting_share);

        if ((sums.calls || sums.total_ns) && !node->lacks_caller)
            sums_add(&aggregate_edge(aggregate, caller.row, row)->sums, &sums);
        if (keeps_paths) {
            bool folds = outcome->reenters && caller.row == row;
            placements[index].path =
                folds ? caller.path : aggregate_path(aggregate, caller.path, row);
            sums_add(&placements[index].path->sums, &sums);
            placements[index].path->folded_calls += folds ? sums.calls : 0;
        }
    }
}

static void add_durations(const struct merge *merge, struct aggregate *aggregate,
                          const struct profile_durations *durations)
{
    if (durations->shortest > durations->longest || merge->profile->firmware.is_untimed ||
        is_hidden(merge, durations->function) || is_switched_off(merge, durations->function))
        return;
    durations_add(row_of(merge, aggregate, durations->function), durations,
                  merge->calibration.ns_per_tick);
}

/* The functions that have calls on one side of the scope's edge. */
static GHashTable *functions_with_calls(const struct derived_stack *derived, bool inside)
{
    GHashTable *ids = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint index = 0; index < derived->stack->nodes->len; index++) {
        const struct profile_node *node = node_at(derived, index);
        if (node->calls && derived->inside[index] == inside)
            g_hash_table_add(ids, (void *)&node->function);
    }
    return ids;
}

/* A histogram serves all paths to its function, so --under can only take it whole or leave it. */
static void add_all_durations(const struct merge *merge, struct aggregate *aggregate,
                              const struct derived_stack *derived)
{
    bool is_cut = merge->model->scope.under;
    g_autoptr(GHashTable) inside = is_cut ? functions_with_calls(derived, true) : NULL;
    g_autoptr(GHashTable) outside = is_cut ? functions_with_calls(derived, false) : NULL;
    const GArray *all = derived->stack->durations;
    for (guint index = 0; index < all->len; index++) {
        const struct profile_durations *durations =
            &g_array_index(all, struct profile_durations, index);
        if (is_cut && !g_hash_table_contains(inside, &durations->function))
            continue;
        if (!is_cut || !g_hash_table_contains(outside, &durations->function))
            add_durations(merge, aggregate, durations);
        else if (!is_hidden(merge, durations->function))
            row_of(merge, aggregate, durations->function)->shares_durations = true;
    }
}

/* What is left of a function's calls after those of its values had no result, or no space. */
static void add_values(const struct merge *merge, struct aggregate *aggregate,
                       const struct derived_stack *derived)
{
    struct functions *functions = merge->model->functions;
    if (!functions->have_values)
        return;
    g_autoptr(GHashTable) rest = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint index = 0; index < derived->stack->nodes->len; index++) {
        struct function *function = functions_find(functions, node_at(derived, index)->function);
        if (!function->by || function->duplicate || !derived->inside[index] ||
            !derived->outcomes[index].calls)
            continue;
        if (!g_hash_table_contains(rest, function))
            g_hash_table_insert(rest, function, g_new0(uint64_t, 1));
        *(uint64_t *)g_hash_table_lookup(rest, function) += derived->outcomes[index].calls;
    }
    const GArray *values = derived->stack->values;
    for (guint index = 0; index < values->len; index++) {
        const struct profile_value *value = &g_array_index(values, struct profile_value, index);
        struct function *function = functions_find(functions, value->durations.function);
        uint64_t *calls = g_hash_table_lookup(rest, function);
        if (calls) {
            *calls -= MIN(*calls, value->record.calls);
            values_add(aggregate_row(aggregate, function), value, merge->calibration.ns_per_tick);
        }
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, rest);
    for (void *function, *calls; g_hash_table_iter_next(&iterator, &function, &calls);)
        values_add_unknown(aggregate_row(aggregate, function), *(uint64_t *)calls);
}

static void add_slow_calls(const struct merge *merge, struct aggregate *aggregate,
                           const struct derived_stack *derived)
{
    if (aggregate != merge->model->whole && merge->model->detail != DETAIL_SLOWEST)
        return;
    const GArray *all = derived->stack->slow_calls;
    for (guint index = 0; index < all->len; index++) {
        const struct profile_slow_call *slow = &g_array_index(all, struct profile_slow_call, index);
        uint64_t function = node_at(derived, slow->call.node)->function;
        if (derived->inside[slow->call.node] && !is_hidden(merge, function) &&
            !is_switched_off(merge, function))
            slowest_add(row_of(merge, aggregate, function), merge, derived->stack, slow);
    }
}

/* Returns what the counting cost. */
static double add_counts(const struct merge *merge, struct aggregate *aggregate,
                         const GArray *counts)
{
    double all_ns = 0;
    /* A count knows no caller. */
    for (guint index = 0; !merge->model->scope.under && index < counts->len; index++) {
        const struct profile_count *count = &g_array_index(counts, struct profile_count, index);
        if (is_hidden(merge, count->function))
            continue;
        struct row *row = row_of(merge, aggregate, count->function);
        double cost_ns = count->is_free ? 0 : count->calls * merge->calibration.costs.counted_ns;
        if (row->function->always_counts && !count->is_of_standby)
            row->all_calls += count->calls;
        else
            add_counted_calls(row, count->calls);
        add_cost(aggregate, row, cost_ns);
        all_ns += cost_ns;
    }
    return all_ns;
}

/* One thread is no team, and gets only its own work. */
static void add_teams(struct aggregate *aggregate, GHashTable *teams, const struct merge *merge,
                      const struct profile_thread *thread, bool is_thread)
{
    uint64_t processes =
        MIN(thread->thread_count, merge->profile->header.earlier_processes + UINT64_C(1));
    GHashTableIter each;
    g_hash_table_iter_init(&each, teams);
    for (void *region, *member; g_hash_table_iter_next(&each, &region, &member);) {
        struct row *row = aggregate_row(aggregate, region);
        if (is_thread)
            row->work_ns += ((struct team *)member)->work_ns;
        else
            team_add_member(&row->team, member, thread->tid, processes);
    }
}

struct merged_times merge_thread(const struct merge *merge, const struct profile_thread *thread,
                                 struct aggregate *group)
{
    guint stack_count = thread->stacks->len;
    g_autofree struct derived_stack *stacks = g_new(struct derived_stack, stack_count);
    struct merged_times times = {0};
    g_autoptr(GHashTable) teams = team_table_new();
    for (guint index = 0; index < stack_count; index++) {
        struct derived_stack *derived = &stacks[index];
        derive(merge, thread->stacks->pdata[index], derived, &times);
        team_survey(teams, merge->model->functions, derived->stack, derived->inside,
                    derived->outcomes, merge->calibration.ns_per_tick);
    }
    if (!merge->model->scope.under || isnan(thread->cpu_ns))
        times.cpu_ns = thread->cpu_ns;

    struct aggregate *aggregates[] = {merge->model->whole, group, NULL};
    for (struct aggregate **aggregate = aggregates; *aggregate; aggregate++) {
        (*aggregate)->thread_count += thread->thread_count;
        (*aggregate)->ended_threads +=
            merge->profile->liveness == LIVENESS_ENDED
                ? thread->thread_count
                : MIN(thread->thread_count - 1, merge->profile->header.earlier_processes);
        double counting_ns = add_counts(merge, *aggregate, thread->counts);
        double counting_share = counting_ns / fmax(fmax(times.probed_ns, merge->elapsed_ns), 1) +
                                merge->profile->firmware.upkeep_share;
        for (guint index = 0; index < stack_count; index++) {
            add_nodes(merge, *aggregate, &stacks[index], counting_share);
            add_all_durations(merge, *aggregate, &stacks[index]);
            add_values(merge, *aggregate, &stacks[index]);
            add_slow_calls(merge, *aggregate, &stacks[index]);
        }
        /* A window cannot take one reading's teams from another's. */
        if (!merge->model->awaits_window)
            add_teams(*aggregate, teams, merge, thread,
                      *aggregate == group && merge->model->grouping == GROUP_BY_THREAD);
    }

    for (guint index = 0; index < stack_count; index++) {
        g_free(stacks[index].outcomes);
        g_free(stacks[index].beneath);
        g_free(stacks[index].reached);
        g_free(stacks[index].inside);
        g_clear_pointer(&stacks[index].metrics, g_ptr_array_unref);
    }
    return times;
}
