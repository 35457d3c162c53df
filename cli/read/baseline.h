/* Baselines: the copy of a profile that a reset leaves beside it, and that reports subtract. */
#ifndef SELPROF_CLI_READ_BASELINE_H
#define SELPROF_CLI_READ_BASELINE_H

#include "cli/read/profile.h"

/* Whether some profile in this file may have been reset. */
bool baseline_exists(const char *path);

/* The profile as it was at its last reset, ready to be subtracted. NULL if it has had none, and on
 * failure. */
struct profile *baseline_read(const struct profile *profile, GError **error);

/* Resets a profile that has just been read. */
bool baseline_write(const struct profile *profile, GError **error);

#endif
