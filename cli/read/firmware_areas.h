/* The ring and the histograms of a firmware's profile, once its stacks have been read. */
#ifndef SELPROF_CLI_READ_FIRMWARE_AREAS_H
#define SELPROF_CLI_READ_FIRMWARE_AREAS_H

#include "cli/read/firmware_reader.h"

bool firmware_areas_read(struct firmware_reader *reader);

#endif
