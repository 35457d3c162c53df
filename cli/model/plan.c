#include "cli/model/plan.h"

#include <math.h>

/* Costs are measured in a tight loop. In a whole program, probes also take registers and cache. */
#define COST_MARGIN 2.5
/* A function matters if its total is this share of the longest. */
#define LEAST_SHARE 0.005
/* However dear the survey's probes, the program's own work is taken to be this share of it. */
#define LEAST_PLAIN_SHARE 0.25

/* The longest total has the same probes inside it, so totals compare fairly as they are. */
static int compare_totals(const void *left, const void *right)
{
    double one = (*(struct row *const *)left)->sums.total_ns;
    double other = (*(struct row *const *)right)->sums.total_ns;
    return (one < other) - (one > other);
}

/* Self time counts twice: it is what a report is read for. */
static double worth_per_cost(const struct row *row)
{
    return (row->sums.total_ns + row->sums.self_ns) / (row->overhead_ns + 1);
}

static int compare_worth(const void *left, const void *right)
{
    double one = worth_per_cost(*(struct row *const *)left);
    double other = worth_per_cost(*(struct row *const *)right);
    return (one < other) - (one > other);
}

static GPtrArray *find_candidates(const struct scope *scope)
{
    double longest_ns = 0;
    for (guint index = 0; index < scope->rows->len; index++)
        longest_ns = fmax(longest_ns, ((struct row *)scope->rows->pdata[index])->sums.total_ns);
    GPtrArray *candidates = g_ptr_array_new();
    for (guint index = 0; index < scope->rows->len; index++) {
        struct row *row = scope->rows->pdata[index];
        if (row->sums.total_ns > longest_ns * LEAST_SHARE && !row->function->unknown)
            g_ptr_array_add(candidates, row);
    }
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
    g_autoptr(GPtrArray) candidates = find_candidates(whole);
    g_ptr_array_sort(candidates, compare_worth);
    for (guint index = 0; index < candidates->len; index++) {
        struct row *row = candidates->pdata[index];
        bool fits = (plan.cost_ns + row->overhead_ns) * COST_MARGIN <= budget * plan.plain_ns;
        g_ptr_array_add(fits ? plan.chosen : plan.too_costly, row);
        if (fits) {
            plan.cost_ns += row->overhead_ns;
            plan.covered_ns += row->sums.self_ns;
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
