/* Adding one thread's records to the aggregates that hold it. */
#ifndef SELPROF_CLI_MODEL_MERGE_H
#define SELPROF_CLI_MODEL_MERGE_H

#include "cli/model/origin.h"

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
