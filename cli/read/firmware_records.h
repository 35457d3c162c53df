/* What follows the header of a firmware's profile, whose length has been checked. */
#ifndef SELPROF_CLI_READ_FIRMWARE_RECORDS_H
#define SELPROF_CLI_READ_FIRMWARE_RECORDS_H

#include "abi/firmware.h"
#include "cli/read/profile.h"

/* `names` is the catalog of the ELF file, or NULL. */
bool firmware_records_read(struct profile *profile, const struct selprof_firmware_header *header,
                           const char *catalog, GBytes *names, GError **error);

#endif
