/* The counters of `count` and standby functions, which lie in the firmware's own objects. */
#ifndef SELPROF_RUNTIME_BAREMETAL_COUNTERS_H
#define SELPROF_RUNTIME_BAREMETAL_COUNTERS_H

#include "runtime/baremetal/buffer.h"

INLINE uint64_t *counter_of(const struct selprof_firmware_counted *entry)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (uint64_t *)(entry->counter & ~SELPROF_COUNTER_KIND_MASK);
}

INLINE bool is_standby(const struct selprof_firmware_counted *entry)
{
    return (entry->counter & SELPROF_COUNTER_KIND_MASK) == SELPROF_COUNTER_STANDBY;
}

/* With interrupts off. The number of calls stays as it is. */
__attribute__((visibility("hidden"))) void selprof_set_credit(uint64_t *counter, uint32_t credit);

void SELPROF_SYMBOL(firmware_add)(uint64_t *counter, uint64_t calls);

#endif
