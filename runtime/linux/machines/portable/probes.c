/* The probes of abi/called.h that any other machine has in line. */
#include "runtime/hosted/called_probes.h"
#include "runtime/hosted/modules.h"
#include "runtime/hosted/standby.h"

void SELPROF_SYMBOL(add)(uint64_t *counter, uint64_t calls)
{
    port_add(counter, calls);
}

EXPORTED void SELPROF_SYMBOL(count)(struct selprof_module *module, const uint64_t *id,
                                    uint64_t calls)
{
    uintptr_t bias = own_bias(module);
    if (__builtin_expect(bias % 2 == 0, 0))
        bias = SELPROF_SYMBOL(counters)(module);
    port_add((uint64_t *)((uintptr_t)id + bias - 1), calls);
}

EXPORTED bool SELPROF_SYMBOL(standby)(struct selprof_standby_module *module, const void *flag,
                                      uint64_t argument)
{
    __atomic_thread_fence(__ATOMIC_ACQUIRE); /* the tables were made before the flag was set */
    return selprof_run_point(module, (uintptr_t)flag, argument, (uintptr_t)__builtin_dwarf_cfa());
}
