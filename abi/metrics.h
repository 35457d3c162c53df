/* Metrics: what a rule can have summed beside time. A set has the bit 1 << metric for each.
 *
 * A metered function is a timed one that also makes two ordinary calls, just inside its probes:
 *
 *   open_meter(set, counter) -> meter    `counter` is the program's own function, or null
 *   close_meter(meter)                   at each exit, and as an exception leaves */
#ifndef SELPROF_ABI_METRICS_H
#define SELPROF_ABI_METRICS_H

#include <stdint.h>

enum selprof_metric {
    SELPROF_METRIC_CPU, /* nanoseconds */
    SELPROF_METRIC_FAULTS,
    SELPROF_METRIC_SWITCHES,
    SELPROF_METRIC_CYCLES,
    SELPROF_METRIC_INSTRUCTIONS,
    SELPROF_METRIC_CACHE_MISSES,
    SELPROF_METRIC_BRANCH_MISSES,
    SELPROF_METRIC_COUNTER, /* the program's own */
    SELPROF_METRICS
};

/* Why a metric could not be read. */
enum selprof_metric_error {
    SELPROF_METRIC_OK,
    SELPROF_METRIC_ABSENT,      /* the machine has no such counter */
    SELPROF_METRIC_FORBIDDEN,   /* the system does not let this process count */
    SELPROF_METRIC_HIDDEN,      /* it could be read only through a descriptor */
    SELPROF_METRIC_BUSY,        /* no counter, descriptor or memory was free */
    SELPROF_METRIC_INTERRUPTED, /* the counter did not run for all of a call */
    SELPROF_METRIC_ERROR_KINDS
};

/* The metrics of one call path's outermost calls. An interval is a call, or the part of one that
 * a fiber runs between two switches. It is measured if both its ends were read on one thread. */
struct selprof_meter {
    uint64_t intervals; /* begun */
    uint64_t measured[SELPROF_METRICS];
    int64_t sums[SELPROF_METRICS];
    uint8_t errors[SELPROF_METRICS]; /* the latest selprof_metric_error */
};

#endif
