/* What the machines share that have instructions of their own. They go straight to the kernel, so
 * neither the program's definitions, nor a sanitizer's, nor cancellation can come between. */
#ifndef SELPROF_RUNTIME_LINUX_MACHINES_DIRECT_H
#define SELPROF_RUNTIME_LINUX_MACHINES_DIRECT_H

#include <stdint.h>

#define PORT_HAS_INLINE_PROBES 1
#define LONGEST_SLEEP_NS 100000000

static inline char *port_thread_pointer(void)
{
    return __builtin_thread_pointer();
}

#endif
