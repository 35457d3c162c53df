/* Reading one stack of a profile: its blocks, open frames, histograms and ring. */
#ifndef SELPROF_CLI_READ_STACK_H
#define SELPROF_CLI_READ_STACK_H

#include "cli/read/records.h"

/* The stack's own record has been claimed. Returns NULL with the damage noted. */
struct profile_stack *stack_read(struct records *records, const struct selprof_header *header,
                                 selprof_offset offset);
struct profile_stack *stack_new(void);
void stack_free(struct profile_stack *stack);

#endif
