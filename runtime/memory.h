/* Plain memory, without libc: the program may have probes in its own memcpy. */
#ifndef SELPROF_RUNTIME_MEMORY_H
#define SELPROF_RUNTIME_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Keeps the compiler from reordering stores. That is enough for this thread's signal handlers,
 * and for a reader after the process has died. */
static inline __attribute__((always_inline)) void signal_fence(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* Each port has its own. The core copies only whole, aligned words. */
void selprof_copy(void *to, const void *from, size_t size);
bool selprof_same(const void *one, const void *other, size_t size);

#pragma GCC visibility pop

#endif
