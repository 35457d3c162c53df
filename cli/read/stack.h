/* Reading one stack of a profile: its blocks, open frames, histograms and ring. */
#ifndef SELPROF_CLI_READ_STACK_H
#define SELPROF_CLI_READ_STACK_H

#include "cli/read/records.h"

/* The caller has claimed the record at `offset`. On damage, notes it in `records` and returns NULL.
 * `counts` are the thread's, which are read again with the stack if the program may be running. */
struct profile_stack *stack_read(struct records *records, const struct selprof_header *header,
                                 selprof_offset offset, GArray *counts);

#endif
