/* What the probes cost. */
#ifndef SELPROF_CLI_MODEL_COSTS_H
#define SELPROF_CLI_MODEL_COSTS_H

#include "cli/read/profile.h"

/* What one call adds, in nanoseconds. */
struct probe_costs {
    double clocked_ns, unclocked_ns, counted_ns;
};

/* One profile's clock and costs. */
struct calibration {
    double ns_per_tick, sampler_share;
    double entropy; /* of the calls over the paths, in bits */
    bool is_firmware;
    bool has_running;
    struct probe_costs costs;
};

struct calibration calibration_of(const struct profile *profile);

/* Of the probes of this one node, in nanoseconds. */
double probe_cost_of(const struct calibration *calibration, const struct profile_node *node);
/* The part of that in which the thread ran. `self_running` is the node's, in ticks. */
double running_cost_of(const struct calibration *calibration, const struct profile_node *node,
                       double self_running);

#endif
