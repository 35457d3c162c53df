#include "cli/suggest/plan.h"

#include <math.h>

/* Costs are measured in a tight loop. In a whole program, probes also take registers and cache. */
#define COST_MARGIN 3
/* A function matters if its total, less the probes inside, is this share of the longest. */
#define LEAST_SHARE 0.005
/* However dear the survey's probes, the program's own work is taken to be this share of it. */
#define LEAST_PLAIN_SHARE 0.25
#define MOST_RUNNERS_UP 15

struct candidate {
    struct row *row;
    double longest_callee_ns;
};

static int compare_totals(const void *left, const void *right)
{
    double one = (*(struct row *const *)left)->sums.total_ns;
    double other = (*(struct row *const *)right)->sums.total_ns;
    return (one < other) - (one > other);
}

/* A wrapper tells nothing that its callee does not. Self time counts twice: it is what a report is
 * read for. */
static double worth_per_cost(const struct candidate *candidate)
{
    const struct row *row = candidate->row;
    return (row->sums.total_ns - candidate->longest_callee_ns + row->sums.self_ns) /
           (row->overhead_ns + 1);
}

static int compare_worth(const void *left, const void *right)
{
    double one = worth_per_cost(left), other = worth_per_cost(right);
    return (one < other) - (one > other);
}

static void find_longest_callees(const struct scope *scope, GArray *candidates)
{
    g_autoptr(GHashTable) by_row = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < candidates->len; index++) {
        struct candidate *candidate = &g_array_index(candidates, struct candidate, index);
        g_hash_table_insert(by_row, candidate->row, candidate);
    }
    for (guint index = 0; index < scope->edges->len; index++) {
        const struct edge *edge = scope->edges->pdata[index];
        struct candidate *caller = g_hash_table_lookup(by_row, edge->caller);
        if (caller)
            caller->longest_callee_ns = fmax(caller->longest_callee_ns, edge->sums.total_ns);
    }
}

static double plain_total(const struct row *row)
{
    return fmax(row->sums.total_ns - row->terms.probes_ns, row->sums.total_ns * LEAST_PLAIN_SHARE);
}

/* The best first. */
static GArray *find_candidates(const struct scope *scope)
{
    double longest_ns = 0;
    for (guint index = 0; index < scope->rows->len; index++)
        longest_ns = fmax(longest_ns, plain_total(scope->rows->pdata[index]));
    GArray *candidates = g_array_new(false, false, sizeof(struct candidate));
    for (guint index = 0; index < scope->rows->len; index++) {
        struct row *row = scope->rows->pdata[index];
        if (plain_total(row) > longest_ns * LEAST_SHARE && !row->function->unknown)
            g_array_append_vals(candidates, &(struct candidate){row, 0}, 1);
    }
    find_longest_callees(scope, candidates);
    g_array_sort(candidates, compare_worth);
    return candidates;
}

struct plan plan_make(const struct model *model, double budget)
{
    const struct scope *whole = model->whole;
    struct plan plan = {
        .chosen = g_ptr_array_new(),
        .too_costly = g_ptr_array_new(),
        .plain_ns = fmax(whole->busy_ns - whole->overhead_ns * COST_MARGIN,
                         whole->busy_ns * LEAST_PLAIN_SHARE),
    };
    g_autoptr(GArray) candidates = find_candidates(whole);
    for (guint index = 0; index < candidates->len; index++) {
        struct row *row = g_array_index(candidates, struct candidate, index).row;
        bool fits = (plan.cost_ns + row->overhead_ns) * COST_MARGIN <= budget * plan.plain_ns;
        if (fits) {
            g_ptr_array_add(plan.chosen, row);
            plan.cost_ns += row->overhead_ns;
            plan.covered_ns += row->sums.self_ns;
        } else if (plan.too_costly->len < MOST_RUNNERS_UP) {
            g_ptr_array_add(plan.too_costly, row);
        }
    }
    g_ptr_array_sort(plan.chosen, compare_totals);
    g_ptr_array_sort(plan.too_costly, compare_totals);
    return plan;
}

void plan_clear(struct plan *plan)
{
    g_ptr_array_unref(plan->chosen);
    g_ptr_array_unref(plan->too_costly);
}
