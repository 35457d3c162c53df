/* The probes' cost, and how far a total may lie from the time without probes. */
#ifndef SELPROF_CLI_MODEL_ERROR_BOUND_H
#define SELPROF_CLI_MODEL_ERROR_BOUND_H

#include "cli/model/model.h"
#include "cli/model/outcome.h"

/* Two standard deviations give 95% confidence. */
#define ERROR_SAMPLING_DEVIATIONS 2

/* One profile's clock and costs. */
struct calibration {
    double ns_per_tick, sample_gap_ns, sampler_share;
    struct probe_costs costs;
};

struct calibration calibration_of(const struct selprof_header *header);

/* What the probes of this one node cost, in nanoseconds. */
double probe_cost_of(const struct calibration *calibration, const struct profile_node *node);

/* `within_ns` is the cost of the node and all beneath it. `counting_share` is the part of its
 * thread's time that went to `count` probes. */
void error_bound_add_node(struct error_terms *terms, const struct calibration *calibration,
                          const struct profile_node *node, const struct outcome *outcome,
                          double within_ns, double caller_self_ns, double counting_share);

double error_bound_of_row(const struct row *row, const struct aggregate *aggregate);

bool is_too_short_to_clock(const struct row *row, const struct probe_costs *costs);

#endif
