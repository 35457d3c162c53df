/* Adding one thread's records to the aggregates that hold it. */
#ifndef SELPROF_CLI_MODEL_MERGE_H
#define SELPROF_CLI_MODEL_MERGE_H

#include "cli/model/error_bound.h"

struct merge {
    struct model *model;
    const struct profile *profile;
    struct calibration calibration;
    uint64_t end; /* in ticks */
    double elapsed_ns;
    struct process_identity where;
    GHashTable *comparisons;  /* see extrapolation.h */
    GHashTable *switched_off; /* the ids of the functions that a survey found too hot */
};

/* Of a thread or process, within the model's scope. */
struct merged_times {
    double probed_ns; /* in its outermost calls */
    double cpu_ns;
    double upkeep_ns; /* what the runtime cost outside the probes */
};

/* Adds to the whole run, and to `group` unless that is NULL. */
struct merged_times merge_thread(const struct merge *merge, const struct profile_thread *thread,
                                 struct aggregate *group);

#endif
