/* Whether a profile's process is still running. All of it comes from /proc: the process is never
 * stopped or signalled. */
#ifndef SELPROF_CLI_READ_LIVE_H
#define SELPROF_CLI_READ_LIVE_H

#include "cli/read/profile.h"

/* The path of the profile that a process writes. NULL on failure. */
char *live_profile_of(uint32_t pid, GError **error);

/* Sets `liveness`. For a running process it also moves the header's `latest` up to now, since a
 * blocked thread writes nothing. Call it before reading the records, so that a call which ends
 * meanwhile is not timed past its end. */
void live_catch_up(struct profile *profile);

/* Once its records have been read: does the same for the processor time of a running process and
 * its threads, and for how long their open calls have run. */
void live_read_cpu(struct profile *profile);

#endif
