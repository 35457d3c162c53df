/* A token holds the links of the call's path and of its caller, which are even. With TOKEN_DROPPED
 * it is that of a call that found no space, and holds its context's former `dropped`. */
#ifndef SELPROF_RUNTIME_BAREMETAL_PROBES_H
#define SELPROF_RUNTIME_BAREMETAL_PROBES_H

#include "runtime/baremetal/buffer.h"

enum { LINK_BITS = 16, TOKEN_DROPPED = 1 };

#pragma GCC visibility push(hidden)

/* `flags` is 0 or SELPROF_PATH_TRACED. */
uint32_t selprof_enter_slowly(uint32_t key, uint32_t flags);
void selprof_leave_slowly(uint32_t token);

#pragma GCC visibility pop

uint32_t SELPROF_SYMBOL(firmware_enter)(uint32_t key);

#endif
