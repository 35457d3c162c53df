/* The probes of abi/called.h that any other machine has in line. */
#include "runtime/hosted/called_probes.h"
#include "runtime/hosted/modules.h"

void SELPROF_SYMBOL(add)(uint64_t *counter, uint64_t calls)
{
    port_add(counter, calls);
}

EXPORTED void SELPROF_SYMBOL(resume_site)(const struct selprof_open_nest *open, uint32_t offset)
{
    make_current(open, node_at(open, offset));
}

EXPORTED void SELPROF_SYMBOL(count)(struct selprof_module *module, const uint64_t *id,
                                    uint64_t calls)
{
    const uintptr_t *own = at_address(address_of(&selprof_thread) + module->bias_tls_offset);
    uintptr_t bias = *own;
    if (__builtin_expect(bias % 2 == 0, 0))
        bias = SELPROF_SYMBOL(counters)(module);
    port_add((uint64_t *)((uintptr_t)id + bias - 1), calls);
}
