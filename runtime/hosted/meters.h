/* Summing metrics over calls. abi/metrics.h describes the entry points. */
#ifndef SELPROF_RUNTIME_HOSTED_METERS_H
#define SELPROF_RUNTIME_HOSTED_METERS_H

#include "runtime/hosted/contexts.h"
#include "runtime/hosted/setup.h"

struct meter {
    struct selprof_meter recorded;
    uint64_t starts[SELPROF_METRICS];
    uint64_t missed_ns; /* by its hardware counters, before the open interval */
    uint64_t counter;
    uint32_t tid; /* of the thread that began the open interval; 0 if there is none */
    uint16_t wanted, started;
};

EXPORTED struct meter *SELPROF_SYMBOL(open_meter)(unsigned metrics, uint64_t (*counter)(void));
EXPORTED void SELPROF_SYMBOL(close_meter)(struct meter *meter);

#pragma GCC visibility push(hidden)

/* The program's own counter is skipped where its state may be locked or gone. */
enum meter_step {
    METERS_STOP = 0,
    METERS_RESUME = 1,
    METERS_SKIP_COUNTER = 2,
    METERS_DROP = 4 /* the open intervals go unmeasured */
};

void selprof_step_meters(uint32_t depth, unsigned step);

/* Stop or resume the meters of the running context's calls above `depth`. Not with the lock held.
 */
static inline void step_meters(uint32_t depth, unsigned step)
{
    if (selprof_has_meters)
        selprof_step_meters(depth, step);
}

#pragma GCC visibility pop

#endif
