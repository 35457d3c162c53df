/* Work of a known length, and the clock that tells the truth about it. Neither gets probes. */
#ifndef SELPROF_BENCH_PROGRAMS_WORK_H
#define SELPROF_BENCH_PROGRAMS_WORK_H

#include <time.h>

#define UNSELECTED static inline __attribute__((always_inline, no_instrument_function))

/* Each step waits for the one before, so calls cannot overlap. */
UNSELECTED void work(unsigned long *state, int steps)
{
    unsigned long value = *state;
    for (int i = 0; i < steps; i++)
        value = (value ^ value >> 7) * 0x9e3779b97f4a7c15;
    *state = value;
}

UNSELECTED long cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
