#ifndef SELPROF_TESTSUITE_SELPROF_SAMPLER_HOT_H
#define SELPROF_TESTSUITE_SELPROF_SAMPLER_HOT_H

/* Call `step` so many times. For a negative number, call it once, on a path that is new. */
void run_steps(int count);

#endif
