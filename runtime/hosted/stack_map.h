/* The contexts of fibers' stacks, by the address of each one's anchor: where its first call began.
 * The map is laid out like a page table, in private memory, and is read without the lock. */
#ifndef SELPROF_RUNTIME_HOSTED_STACK_MAP_H
#define SELPROF_RUNTIME_HOSTED_STACK_MAP_H

#include "runtime/hosted/contexts.h"

/* Outermost calls this close are on one stack, since no fiber's is so small. */
enum { NEAR = 2048 };

#pragma GCC visibility push(hidden)

/* The context with the first anchor from about `*from` up to `last`; or NULL. Moves `*from` on. */
struct context *selprof_next_stack(uintptr_t *from, uintptr_t last);

/* With the lock held: where the context anchored at this address goes; or NULL. */
selprof_offset *selprof_stack_entry(uintptr_t anchor);

void selprof_empty_stack_map(void);

#pragma GCC visibility pop

#endif
