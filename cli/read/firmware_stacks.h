/* The contexts of a firmware's profile, as threads. */
#ifndef SELPROF_CLI_READ_FIRMWARE_STACKS_H
#define SELPROF_CLI_READ_FIRMWARE_STACKS_H

#include "cli/read/firmware_reader.h"

/* In `setup`, each node gets the number of its probes that took the slow path. */
bool firmware_stacks_read(struct firmware_reader *reader);

#endif
