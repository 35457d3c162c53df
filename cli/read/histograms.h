/* What a context keeps for each function: its durations, its values and its slowest calls. */
#ifndef SELPROF_CLI_READ_HISTOGRAMS_H
#define SELPROF_CLI_READ_HISTOGRAMS_H

#include "cli/read/records.h"

/* Adds the list that starts at `offset` to the stack. `indices` gives a node's index + 1 by its
 * offset. */
bool histograms_read(struct records *records, uint32_t format, GHashTable *indices,
                     selprof_offset offset, struct profile_stack *stack);

#endif
