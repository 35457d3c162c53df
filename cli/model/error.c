#include "cli/model/error.h"

#include <math.h>

/* The runtime times its probes with warm caches. Amid a program they cost up to this much more. */
#define PROBE_MARGIN 2
/* Probes move a function's code and change its registers, which alone changes its time a little. */
#define MOVED_CODE_SHARE 0.01
/* A brief call hides its own few instructions, taken to be this many unclocked probes long. */
#define BRIEF_CALL_PROBES 4
/* One of them may wait for memory, and only its caller's self time says that it did not. */
#define CACHE_MISS_NS 200.0
/* Time that no sample fell into is below this many gaps, again 19 times in 20. */
#define UNSEEN_GAPS 3
/* Under this many times its probes' cost, a call's time says more about the clock. */
#define SHORTEST_CLOCKABLE 5

static double from_fixed(uint64_t number)
{
    return ldexp(number, -SELPROF_FRACTION_BITS);
}

struct rates error_rates(const struct selprof_header *header)
{
    double ns_per_tick = from_fixed(header->ns_per_tick);
    return (struct rates){
        .ns_per_tick = ns_per_tick,
        .sample_gap_ns = header->sample_gap * ns_per_tick,
        .sampler_share = from_fixed(header->sampler_share),
        .costs = {.clocked_ns = from_fixed(header->clocked_cost) * ns_per_tick,
                  .unclocked_ns = from_fixed(header->unclocked_cost) * ns_per_tick,
                  .counted_ns = from_fixed(header->counted_cost) * ns_per_tick},
    };
}

double error_node_cost(const struct rates *rates, const struct profile_node *node)
{
    if (node->site_flags & SELPROF_SITE_BRIEF)
        return node->calls * rates->costs.counted_ns;
    double other_calls = fmax((double)node->calls - node->clocked_calls, 0);
    return node->clocked_calls * rates->costs.clocked_ns + other_calls * rates->costs.unclocked_ns +
           node->setup * rates->ns_per_tick;
}

void error_add_node(struct error_terms *terms, const struct rates *rates,
                    const struct profile_node *node, const struct outcome *outcome,
                    double within_ns, double caller_self_ns, double counting_share)
{
    if (node->site_flags & SELPROF_SITE_BRIEF) {
        terms->probes_ns += outcome->calls * rates->costs.unclocked_ns * BRIEF_CALL_PROBES +
                            fmin(caller_self_ns, outcome->calls * CACHE_MISS_NS);
        return;
    }
    if (node->path_flags & SELPROF_PATH_RECURSIVE)
        return;
    double square_unit_ns = ldexp(rates->ns_per_tick, SELPROF_SQUARE_SHIFT);
    double total_ns = outcome->total * rates->ns_per_tick;
    double proportional_ns = (rates->sampler_share + MOVED_CODE_SHARE) * total_ns;
    terms->probes_ns += PROBE_MARGIN * (within_ns + counting_share * total_ns) + proportional_ns;
    terms->proportional_ns += proportional_ns;
    terms->sample_squares += node->sampled_squares * square_unit_ns * square_unit_ns;
    terms->clocked_calls += node->clocked_calls;
    terms->clocked_ns += node->total * rates->ns_per_tick;
    if (outcome->unclocked || node->sampled_total)
        terms->sample_gap_ns = fmax(terms->sample_gap_ns, rates->sample_gap_ns);
    if (!rates->sample_gap_ns)
        terms->unsampled_calls += outcome->unclocked;
}

double error_of_row(const struct row *row, const struct scope *scope)
{
    const struct error_terms *terms = &row->terms;
    double error_ns = terms->probes_ns + ERROR_SAMPLING_DEVIATIONS * sqrt(terms->sample_squares) +
                      UNSEEN_GAPS * terms->sample_gap_ns;
    if (terms->clocked_calls)
        error_ns += terms->clocked_ns / terms->clocked_calls * terms->unsampled_calls;
    if (row->sums.marks & MARK_MERGED)
        error_ns += scope->merged_sampled_ns;
    return error_ns;
}

bool error_too_short_to_clock(const struct row *row, const struct probe_costs *costs)
{
    return row->function->mode == SELECTION_TIME &&
           row->mean_ns < SHORTEST_CLOCKABLE * costs->clocked_ns;
}
