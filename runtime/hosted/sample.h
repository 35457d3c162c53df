/* Sampling: sharing out time among the unclocked calls that are open. */
#ifndef SELPROF_RUNTIME_HOSTED_SAMPLE_H
#define SELPROF_RUNTIME_HOSTED_SAMPLE_H

#include "runtime/hosted/os.h"

/* Look at every context, and let what is seen stand for the last `weight` ticks. Runs beside the
 * program's threads, takes no lock and uses no thread-local storage. */
__attribute__((visibility("hidden"))) void selprof_sample(uint64_t now, uint64_t weight);

#endif
