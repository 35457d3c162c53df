/* What profiling has cost firmware: in time, and in the RAM that it lacked. */
#ifndef SELPROF_CLI_READ_FIRMWARE_COSTS_H
#define SELPROF_CLI_READ_FIRMWARE_COSTS_H

#include "abi/firmware.h"
#include "cli/read/profile.h"

/* `counts` has the calls of each selprof_counter_kind. Turns each node's `setup` into ticks. */
void firmware_costs_estimate(struct profile *profile, const struct selprof_firmware_header *header,
                             const double *counts);

#endif
