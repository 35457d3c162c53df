#include "cli/model/error_bound.h"

#include <math.h>

/* The runtime times its probes with warm caches. Amid a program they cost up to this much more. */
#define PROBE_MARGIN 2
/* Probes move a function's code and change its registers, which alone changes its time a little. */
#define MOVED_CODE_SHARE 0.01
/* A brief call hides its own few instructions, taken to be this many unclocked probes long. */
#define BRIEF_CALL_PROBES 4
/* A brief call may also miss the cache. Its caller's self time bounds that. */
#define CACHE_MISS_NS 200.0
/* Time that no sample fell into is under this many sampling gaps, with 95% confidence. */
#define UNSEEN_GAPS 3
/* A call that is shorter than this many times its probes' cost mostly measures the clock. */
#define SHORTEST_CLOCKABLE 5

static double from_fixed(uint64_t number)
{
    return ldexp(number, -SELPROF_FRACTION_BITS);
}

struct calibration calibration_of(const struct selprof_header *header)
{
    double ns_per_tick = from_fixed(header->ns_per_tick);
    return (struct calibration){
        .ns_per_tick = ns_per_tick,
        .sample_gap_ns = header->sample_gap * ns_per_tick,
        .sampler_share = from_fixed(header->sampler_share),
        .costs = {.clocked_ns = from_fixed(header->clocked_cost) * ns_per_tick,
                  .unclocked_ns = from_fixed(header->unclocked_cost) * ns_per_tick,
                  .counted_ns = from_fixed(header->counted_cost) * ns_per_tick},
    };
}

double probe_cost_of(const struct calibration *calibration, const struct profile_node *node)
{
    if (node->site_flags & SELPROF_SITE_BRIEF)
        return node->calls * calibration->costs.counted_ns;
    double other_calls = fmax((double)node->calls - node->clocked_calls, 0);
    return node->clocked_calls * calibration->costs.clocked_ns +
           other_calls * calibration->costs.unclocked_ns + node->setup * calibration->ns_per_tick;
}

void error_bound_add_node(struct error_terms *terms, const struct calibration *calibration,
                          const struct profile_node *node, const struct outcome *outcome,
                          double within_ns, double caller_self_ns, double counting_share)
{
    if (node->site_flags & SELPROF_SITE_BRIEF) {
        terms->probes_ns += outcome->calls * calibration->costs.unclocked_ns * BRIEF_CALL_PROBES +
                            fmin(caller_self_ns, outcome->calls * CACHE_MISS_NS);
        return;
    }
    if (outcome->reenters)
        return;
    double square_unit_ns = ldexp(calibration->ns_per_tick, SELPROF_SQUARE_SHIFT);
    double total_ns = outcome->total * calibration->ns_per_tick;
    double proportional_ns = (calibration->sampler_share + MOVED_CODE_SHARE) * total_ns;
    terms->probes_ns += PROBE_MARGIN * (within_ns + counting_share * total_ns) + proportional_ns;
    terms->proportional_ns += proportional_ns;
    terms->sample_squares += node->sampled_squares * square_unit_ns * square_unit_ns;
    terms->clocked_calls += node->clocked_calls;
    terms->clocked_ns += node->total * calibration->ns_per_tick;
    if (outcome->unclocked || node->sampled_total)
        terms->sample_gap_ns = fmax(terms->sample_gap_ns, calibration->sample_gap_ns);
    if (!calibration->sample_gap_ns)
        terms->unsampled_calls += outcome->unclocked;
}

double error_bound_of_row(const struct row *row, const struct aggregate *aggregate)
{
    const struct error_terms *terms = &row->terms;
    double error_ns = terms->probes_ns + ERROR_SAMPLING_DEVIATIONS * sqrt(terms->sample_squares) +
                      UNSEEN_GAPS * terms->sample_gap_ns;
    if (terms->clocked_calls)
        error_ns += terms->clocked_ns / terms->clocked_calls * terms->unsampled_calls;
    if (row->sums.flags & FLAG_MERGED)
        error_ns += aggregate->merged_sampled_ns;
    return error_ns;
}

bool is_too_short_to_clock(const struct row *row, const struct probe_costs *costs)
{
    return row->function->mode == SELECTION_TIME &&
           row->mean_ns < SHORTEST_CLOCKABLE * costs->clocked_ns;
}
