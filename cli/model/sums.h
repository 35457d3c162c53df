/* What a function, an edge or a call path adds up. */
#ifndef SELPROF_CLI_MODEL_SUMS_H
#define SELPROF_CLI_MODEL_SUMS_H

#include "cli/model/metrics.h"

/* A thread runs while it is on a processor, and waits while it is blocked or preempted. */
enum time_kind { TIME_WALL, TIME_RUNNING, TIME_WAITING };

/* By enum time_kind, and then NULL. */
extern const char *const time_kind_names[];

struct sums {
    uint64_t calls;
    double total_ns, self_ns;
    unsigned flags;                     /* see enum flag */
    GArray *metrics;                    /* see metrics.h */
    double running_ns, self_running_ns; /* the running parts of the total and the self time */
};

void sums_add(struct sums *sums, const struct sums *more);

/* Cuts each time down to those that it is a part of. Sampling can make a part too large, or
 * negative. Without `has_running`, the running times become NAN. */
void sums_finish(struct sums *sums, bool has_running);

/* Of a wall time and its running part. */
static inline double time_of_kind(enum time_kind kind, double wall_ns, double running_ns)
{
    return kind == TIME_WALL ? wall_ns : kind == TIME_RUNNING ? running_ns : wall_ns - running_ns;
}

static inline double sums_total(const struct sums *sums, enum time_kind kind)
{
    return time_of_kind(kind, sums->total_ns, sums->running_ns);
}

static inline double sums_self(const struct sums *sums, enum time_kind kind)
{
    return time_of_kind(kind, sums->self_ns, sums->self_running_ns);
}

#endif
