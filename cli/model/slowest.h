/* A function's longest calls, over all threads and processes of an aggregate. */
#ifndef SELPROF_CLI_MODEL_SLOWEST_H
#define SELPROF_CLI_MODEL_SLOWEST_H

#include "cli/model/origin.h"

#define SLOWEST_MOST_CALLERS 32

struct slow_callee {
    struct function *function;
    double start_ns, duration_ns; /* the start is from that of the slow call */
    unsigned depth;               /* 0 if no other kept call lies between them */
};

struct slow_call {
    uint64_t start_unix_ns;
    double duration_ns;
    double waiting_ns; /* NAN if that is not known */
    struct process_identity where;
    bool knows_process; /* not so where several have shared a profile */
    uint32_t tid;
    const char *thread_name; /* interned; NULL for a thread whose record another has taken over */
    char *value;             /* NULL without one */
    GPtrArray *callers; /* struct function, innermost first; only one, unless `detail` has more */
    bool has_more_callers;
    GArray *callees;        /* struct slow_callee, by their starts; may be NULL */
    unsigned other_callees; /* that were not kept */
};

/* Keeps it if it is among the row's SELPROF_SLOWEST longest. */
void slowest_add(struct row *row, const struct merge *merge, const struct profile_stack *stack,
                 const struct profile_slow_call *slow);

/* Leaves the calls that the earlier reading did not have. */
void slowest_subtract(struct row *later, const struct row *earlier);

/* In nanoseconds since the run's first process began. */
double slowest_start(const struct model *model, const struct slow_call *call);

#endif
