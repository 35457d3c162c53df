/* How far a time may lie from the time without probes. */
#ifndef SELPROF_CLI_MODEL_ERROR_BOUND_H
#define SELPROF_CLI_MODEL_ERROR_BOUND_H

#include "cli/model/extrapolation.h"
#include "cli/model/model.h"

/* What lies beneath a node, as far as it bears on the node's errors. */
struct beneath {
    double cost_ns;         /* of the probes of all nodes beneath it */
    double callees_cost_ns; /* the part of its callees' probes that is in its self time */
    double callees_squares, callees_running_squares, callees_gap,
        callees_doubt; /* as in struct outcome */
};

/* One for each of the stack's nodes. The caller frees them. */
struct beneath *error_bound_survey(const struct calibration *calibration,
                                   const struct profile_stack *stack,
                                   const struct outcome *outcomes);

/* `counting_share` is the part of the thread's time that went to `count` probes. */
void error_bound_add_node(struct row *row, const struct calibration *calibration,
                          const struct profile_node *node, const struct outcome *outcome,
                          const struct beneath *beneath, double caller_self_ns,
                          double counting_share);

/* The part of an error that differs from run to run. */
double error_bound_of_samples(const struct error_terms *terms);

/* Sets the row's errors from their terms. */
void error_bound_finish(struct row *row, const struct aggregate *aggregate);

bool is_too_short_to_clock(const struct row *row, const struct probe_costs *costs);

#endif
