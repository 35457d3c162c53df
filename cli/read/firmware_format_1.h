/* What differs in a firmware's profile of format 1. */
#ifndef SELPROF_CLI_READ_FIRMWARE_FORMAT_1_H
#define SELPROF_CLI_READ_FIRMWARE_FORMAT_1_H

#include "cli/read/firmware_reader.h"

#define FIRMWARE_FORMAT_1_HEADER_SIZE 56

/* Puts the fields of such a header in today's places. */
void firmware_format_1_upgrade(struct selprof_firmware_header *header);

bool firmware_format_1_read_stacks(struct firmware_reader *reader);

#endif
