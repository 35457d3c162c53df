/* SIGBUS, which the runtime catches on a copy-on-write disk. The program keeps its own idea of that
 * signal's action and of who blocks it. */
#ifndef SELPROF_RUNTIME_LINUX_BUS_ERRORS_H
#define SELPROF_RUNTIME_LINUX_BUS_ERRORS_H

#include <signal.h>

#include "runtime/linux/system.h"

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))

#pragma GCC visibility push(hidden)

extern bool selprof_catches_bus_errors;

/* With the lock held. `mend` gives whether the fault was the runtime's, and will not recur. */
void selprof_catch_bus_errors(bool (*mend)(uintptr_t address));

/* sigaction() for SIGBUS. Either may be NULL. */
void selprof_exchange_bus_action(const struct sigaction *wanted, struct sigaction *old);

/* From a mask of the program's to the kernel's, and back. */
uint64_t selprof_real_mask(uint64_t mask);
uint64_t selprof_apparent_mask(uint64_t mask);

/* For a mask of the kernel's, which may have been set where no wrapper saw it. */
static inline uint64_t without_bus_errors(uint64_t mask)
{
    return selprof_catches_bus_errors && mask & SIGNAL_BIT(SIGBUS) ? selprof_real_mask(mask) : mask;
}

/* The part of a set that the kernel reads. */
static inline uint64_t *mask_in(const sigset_t *set)
{
    return (uint64_t *)set;
}

#pragma GCC visibility pop

#endif
