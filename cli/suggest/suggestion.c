#include "cli/suggest/suggestion.h"

#include "cli/model/query.h"
#include "cli/suggest/price.h"

/* A function matters if it runs for this share of the program's own time... */
#define LEAST_SHARE 0.005
/* ...or if it is long: it takes this share with its waits, and its probes cost next to nothing. */
#define LEAST_LONG_SHARE 0.001
#define NEGLIGIBLE_SHARE 0.001 /* of its own time, and of the run's */
/* Whatever its probes cost in the survey, this share of a total is taken to be the function's. */
#define LEAST_PLAIN_SHARE 0.25
/* Kept back for the code that the probes move, which alone changes its speed; but at most half of
 * the budget. */
#define RESERVE 0.02
/* For each share of the budget, a function must explain this times that share of the time. */
#define LEAST_RETURN 0.5
/* A callee that costs this many times as much as its caller is no alternative to it. */
#define DEARER 2
#define MOST_RUNNERS_UP 15

static double work_in(const struct model *model, const struct sums *sums)
{
    return sums_total(sums, aggregate_work_kind(model->whole));
}

static bool is_long(const struct row *row, double price_ns, double plain_ns)
{
    return row->sums.total_ns > LEAST_LONG_SHARE * plain_ns &&
           price_ns < NEGLIGIBLE_SHARE * fmin(row->sums.total_ns, plain_ns);
}

static GPtrArray *rows_that_matter(const struct model *model, double plain_ns)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint index = 0; index < model->whole->rows->len; index++) {
        struct row *row = model->whole->rows->pdata[index];
        double work_ns = work_in(model, &row->sums);
        double own_ns = fmax(work_ns - row->terms.probes_ns, work_ns * LEAST_PLAIN_SHARE);
        if (!row->function->unknown && !row->function->part &&
            (own_ns > LEAST_SHARE * plain_ns ||
             is_long(row, price_of_row(model, row, SELECTION_AUTO), plain_ns)))
            g_ptr_array_add(rows, row);
    }
    return rows;
}

/* By a row's index, of the callees that could be chosen in its place. The caller frees the array.
 */
static double *longest_callees(const struct model *model, double plain_ns)
{
    double *longest_ns = g_new0(double, model->whole->rows->len);
    for (guint index = 0; index < model->whole->edges->len; index++) {
        const struct edge *edge = model->whole->edges->pdata[index];
        if (edge->caller && price_of_row(model, edge->callee, SELECTION_AUTO) <
                                fmax(DEARER * price_of_row(model, edge->caller, SELECTION_AUTO),
                                     NEGLIGIBLE_SHARE * plain_ns))
            longest_ns[edge->caller->index] =
                fmax(longest_ns[edge->caller->index], work_in(model, &edge->sums));
    }
    return longest_ns;
}

/* A wrapper tells nothing that its callee does not. Self time counts twice: it is what a report is
 * read for. */
static struct candidate appraise(const struct model *model, struct row *row,
                                 const struct rule *rule, double longest_callee_ns,
                                 enum selection_mode hot_mode)
{
    struct candidate candidate = {
        .row = row,
        .rule = rule,
        .benefit_ns = work_in(model, &row->sums) - longest_callee_ns +
                      sums_self(&row->sums, aggregate_work_kind(model->whole)),
    };
    for (guint index = 0; index < rule->matches->len; index++) {
        const struct row *match =
            g_hash_table_lookup(model->whole->row_index, rule->matches->pdata[index]);
        if (!match)
            continue;
        candidate.price_ns += price_of_row(model, match, hot_mode);
        candidate.is_hot |= price_may_be_sampled(model, match);
    }
    return candidate;
}

static int compare_benefit(const void *left, const void *right)
{
    const struct candidate *one = left, *other = right;
    return query_compare_figures(one->benefit_ns / (one->price_ns + 1),
                                 other->benefit_ns / (other->price_ns + 1));
}

static int compare_work(const void *left, const void *right, void *model)
{
    const struct candidate *one = left, *other = right;
    return query_compare_figures(work_in(model, &one->row->sums),
                                 work_in(model, &other->row->sums));
}

static void choose(const struct model *model, struct suggestion *suggestion,
                   const struct candidate *candidate, double price_ns)
{
    g_array_append_vals(suggestion->chosen, candidate, 1);
    suggestion->price_ns += price_ns;
    suggestion->benefit_ns += candidate->benefit_ns;
    suggestion->covered_ns += sums_self(&candidate->row->sums, aggregate_work_kind(model->whole));
}

static struct suggestion spend(const struct model *model, double budget, const GPtrArray *rows,
                               GPtrArray *rules, enum selection_mode hot_mode)
{
    struct suggestion suggestion = {
        .chosen = g_array_new(false, false, sizeof(struct candidate)),
        .too_costly = g_array_new(false, false, sizeof(struct candidate)),
        .rules = g_ptr_array_ref(rules),
        .hot_mode = hot_mode,
        .plain_ns = price_plain_ns(model),
    };
    double allowed_ns = fmax(budget - RESERVE, budget / 2) * suggestion.plain_ns;

    /* The long functions come first, as no budget is worth their loss. */
    g_autofree double *longest_ns = longest_callees(model, suggestion.plain_ns);
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(struct candidate));
    for (guint index = 0; index < rows->len; index++) {
        struct row *row = rows->pdata[index];
        struct candidate candidate =
            appraise(model, row, rules->pdata[index], longest_ns[row->index], hot_mode);
        if (is_long(row, candidate.price_ns, suggestion.plain_ns) &&
            suggestion.price_ns + candidate.price_ns <= allowed_ns)
            choose(model, &suggestion, &candidate, candidate.price_ns);
        else
            g_array_append_val(others, candidate);
    }

    g_array_sort(others, compare_benefit);
    double sampling_ns = hot_mode == SELECTION_AUTO ? price_of_sampling(model) : 0;
    for (guint index = 0; index < others->len; index++) {
        const struct candidate *candidate = &g_array_index(others, struct candidate, index);
        bool pays = candidate->benefit_ns * budget >= LEAST_RETURN * candidate->price_ns;
        double price_ns = candidate->price_ns + (candidate->is_hot ? sampling_ns : 0);
        if (pays && suggestion.price_ns + price_ns <= allowed_ns) {
            choose(model, &suggestion, candidate, price_ns);
            sampling_ns = candidate->is_hot ? 0 : sampling_ns;
        } else if (suggestion.too_costly->len < MOST_RUNNERS_UP) {
            g_array_append_vals(suggestion.too_costly, candidate, 1);
        }
    }
    g_array_sort_with_data(suggestion.chosen, compare_work, (void *)model);
    g_array_sort_with_data(suggestion.too_costly, compare_work, (void *)model);
    return suggestion;
}

/* In a short run, the sampler alone can take the whole budget. */
struct suggestion suggestion_make(const struct model *model, double budget)
{
    g_autoptr(GPtrArray) rows = rows_that_matter(model, price_plain_ns(model));
    g_autoptr(GPtrArray) rules = rules_for_rows(model->functions, rows);
    struct suggestion sampled = spend(model, budget, rows, rules, SELECTION_AUTO);
    struct suggestion clocked = spend(model, budget, rows, rules, SELECTION_TIME);
    bool samples = sampled.benefit_ns >= clocked.benefit_ns;
    suggestion_clear(samples ? &clocked : &sampled);
    return samples ? sampled : clocked;
}

void suggestion_clear(struct suggestion *suggestion)
{
    g_array_unref(suggestion->chosen);
    g_array_unref(suggestion->too_costly);
    g_ptr_array_unref(suggestion->rules);
}
