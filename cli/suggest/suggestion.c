#include "cli/suggest/suggestion.h"

#include <math.h>

/* Costs are measured in a tight loop. In a whole program, probes also take registers and cache. */
#define COST_MARGIN 3
/* A function matters if its total, less the probes inside, is this share of the longest. */
#define LEAST_SHARE 0.005
/* Whatever the survey's probes cost, the program's own work is taken to be at least this share. */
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
static double benefit_per_cost(const struct candidate *candidate)
{
    const struct row *row = candidate->row;
    return (row->sums.total_ns - candidate->longest_callee_ns + row->sums.self_ns) /
           (row->overhead_ns + 1);
}

static int compare_benefit(const void *left, const void *right)
{
    double one = benefit_per_cost(left), other = benefit_per_cost(right);
    return (one < other) - (one > other);
}

static void find_longest_callees(const struct aggregate *aggregate, GArray *candidates)
{
    g_autoptr(GHashTable) by_row = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < candidates->len; index++) {
        struct candidate *candidate = &g_array_index(candidates, struct candidate, index);
        g_hash_table_insert(by_row, candidate->row, candidate);
    }
    for (guint index = 0; index < aggregate->edges->len; index++) {
        const struct edge *edge = aggregate->edges->pdata[index];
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
static GArray *find_candidates(const struct aggregate *aggregate)
{
    double longest_ns = 0;
    for (guint index = 0; index < aggregate->rows->len; index++)
        longest_ns = fmax(longest_ns, plain_total(aggregate->rows->pdata[index]));
    GArray *candidates = g_array_new(false, false, sizeof(struct candidate));
    for (guint index = 0; index < aggregate->rows->len; index++) {
        struct row *row = aggregate->rows->pdata[index];
        if (plain_total(row) > longest_ns * LEAST_SHARE && !row->function->unknown)
            g_array_append_vals(candidates, &(struct candidate){row, 0}, 1);
    }
    find_longest_callees(aggregate, candidates);
    g_array_sort(candidates, compare_benefit);
    return candidates;
}

struct suggestion suggestion_make(const struct model *model, double budget)
{
    const struct aggregate *whole = model->whole;
    struct suggestion suggestion = {
        .chosen = g_ptr_array_new(),
        .too_costly = g_ptr_array_new(),
        .plain_ns = fmax(whole->busy_ns - whole->overhead_ns * COST_MARGIN,
                         whole->busy_ns * LEAST_PLAIN_SHARE),
    };
    g_autoptr(GArray) candidates = find_candidates(whole);
    for (guint index = 0; index < candidates->len; index++) {
        struct row *row = g_array_index(candidates, struct candidate, index).row;
        bool fits =
            (suggestion.cost_ns + row->overhead_ns) * COST_MARGIN <= budget * suggestion.plain_ns;
        if (fits) {
            g_ptr_array_add(suggestion.chosen, row);
            suggestion.cost_ns += row->overhead_ns;
            suggestion.covered_ns += row->sums.self_ns;
        } else if (suggestion.too_costly->len < MOST_RUNNERS_UP) {
            g_ptr_array_add(suggestion.too_costly, row);
        }
    }
    g_ptr_array_sort(suggestion.chosen, compare_totals);
    g_ptr_array_sort(suggestion.too_costly, compare_totals);
    return suggestion;
}

void suggestion_clear(struct suggestion *suggestion)
{
    g_ptr_array_unref(suggestion->chosen);
    g_ptr_array_unref(suggestion->too_costly);
}
