/* What is done with the profile of a child that has ended. */
#ifndef SELPROF_RUNTIME_HOSTED_ENDED_H
#define SELPROF_RUNTIME_HOSTED_ENDED_H

#include "runtime/hosted/arena.h"

#pragma GCC visibility push(hidden)

/* In the child that reuses it: end the calls that were left open, and free all threads' records. */
void selprof_close_ended_process(void);

/* Whether the profile, mapped anywhere, has nothing to report, as after a fork and an exec. It
 * trusts nothing that it reads: a process with fewer privileges may have written it. */
bool selprof_is_unused(const struct selprof_header *header, uint64_t size);

#pragma GCC visibility pop

#endif
