/* Modules: their catalogs, and each thread's counters for their `count` sites. */
#ifndef SELPROF_RUNTIME_HOSTED_MODULES_H
#define SELPROF_RUNTIME_HOSTED_MODULES_H

#include "runtime/hosted/contexts.h"

EXPORTED void SELPROF_SYMBOL(load)(struct selprof_module *module);
EXPORTED PORT_PROBE uint64_t SELPROF_SYMBOL(counters)(struct selprof_module *module);

#pragma GCC visibility push(hidden)

enum { NO_RECORD = 1 }; /* as a module's `record`: there was no space for one */

extern bool selprof_has_compiled_probes;

/* With the lock held. Puts the module into the profile, unless it is there. */
void selprof_register_module(struct selprof_module *module, bool has_switches);

/* The calling thread's counter for one of the module's `counted`. */
uint64_t *selprof_counter_of(struct selprof_module *module, uint32_t index);

#pragma GCC visibility pop

/* As a probe finds it: even while the thread has no counters for the module. */
static inline uintptr_t own_bias(const struct selprof_module *module)
{
    return read_thread_word((intptr_t)module->bias_tls_offset);
}

static inline struct selprof_module_record *record_of_module(const struct selprof_module *module)
{
    return module->record > NO_RECORD && selprof_profile ? at(module->record) : NULL;
}

/* The record is followed by its ids, any switches, and then its catalog. */
static inline size_t size_of_module(const struct selprof_module_record *module)
{
    size_t each = sizeof(uint64_t) + (module->switches ? sizeof(struct selprof_switch_record) : 0);
    return sizeof *module + module->counted_count * each + module->catalog_size;
}

static inline size_t size_of_counters(const struct selprof_module_record *module)
{
    return sizeof(struct selprof_counters) + module->counted_count * sizeof(uint64_t);
}

#endif
