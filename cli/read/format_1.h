/* Where format 1 differs from the present one: its paths, and its histograms' rows. */
#ifndef SELPROF_CLI_READ_FORMAT_1_H
#define SELPROF_CLI_READ_FORMAT_1_H

#include "cli/read/records.h"

/* The rows lie in the histogram itself, this far from its start. */
#define FORMAT_1_ROWS 64

/* The size of a thread's record. */
#define FORMAT_1_THREAD 40

bool format_1_read_path(struct records *records, struct profile_stack *stack,
                        struct profile_node *node);

#endif
