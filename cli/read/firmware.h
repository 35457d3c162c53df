/* Reading the profile of firmware, which abi/firmware.h describes. */
#ifndef SELPROF_CLI_READ_FIRMWARE_H
#define SELPROF_CLI_READ_FIRMWARE_H

#include "cli/read/profile.h"

/* Where the last such profile in the file begins; or NULL. A capture of a serial line may have
 * other output around it. */
const char *firmware_find(GBytes *file);

/* From now on, take the names from this ELF file for any profile that lacks them. */
bool firmware_use_names(const char *path, GError **error);

bool firmware_read_header(struct profile *profile, GError **error);
bool firmware_read_records(struct profile *profile, GError **error);

#endif
