/* Modules: their catalogs, and each thread's counters for their `count` sites. */
#ifndef SELPROF_RUNTIME_HOSTED_MODULES_H
#define SELPROF_RUNTIME_HOSTED_MODULES_H

#include "runtime/hosted/contexts.h"

EXPORTED void SELPROF_SYMBOL(load)(struct selprof_module *module);
EXPORTED PORT_PROBE uint64_t SELPROF_SYMBOL(counters)(struct selprof_module *module);

/* The record is followed by its ids, and then by its catalog. */
static inline size_t size_of_module(const struct selprof_module_record *module)
{
    return sizeof *module + module->counted_count * sizeof(uint64_t) + module->catalog_size;
}

static inline size_t size_of_counters(const struct selprof_module_record *module)
{
    return sizeof(struct selprof_counters) + module->counted_count * sizeof(uint64_t);
}

#endif
