#include "runtime/hosted/modules.h"

#include "runtime/hosted/budget.h"

/* Libraries past this number count through the runtime each time. */
enum { BIASES = 24 };

bool selprof_has_compiled_probes;

/* The module that each thread's word for a bias belongs to. A bias stays valid for a library that
 * is loaded again at the same address. */
LARGE static struct {
    const uint64_t *counted;
    uint64_t record;
    struct thread_word word;
} bias_owners[BIASES];

static bool is_copy_of(const struct selprof_module_record *record,
                       const struct selprof_module *module)
{
    return record->catalog_size == (size_t)(module->catalog_end - module->catalog) &&
           record->counted_count == (size_t)(module->counted_end - module->counted) &&
           selprof_same(at(record->catalog), module->catalog, record->catalog_size) &&
           selprof_same(at(record->counted), module->counted,
                        record->counted_count * sizeof(uint64_t));
}

static struct selprof_module_record *record_of(const struct selprof_module *module,
                                               bool has_switches)
{
    struct selprof_module_record *record;
    for (selprof_offset next = selprof_profile ? selprof_profile->modules : 0; next;
         next = record->older) {
        if (is_copy_of(record = at(next), module) && has_switches == (record->switches != 0))
            return record;
    }
    size_t catalog_size = module->catalog_end - module->catalog;
    size_t counted_size = (module->counted_end - module->counted) * sizeof(uint64_t);
    size_t switches_size = has_switches ? (module->counted_end - module->counted) *
                                              sizeof(struct selprof_switch_record)
                                        : 0;
    if (!(record = selprof_allocate(sizeof *record + counted_size + switches_size + catalog_size)))
        return NULL;
    record->counted = offset_of(record + 1);
    record->counted_count = module->counted_end - module->counted;
    record->switches = has_switches ? record->counted + counted_size : 0;
    record->catalog = record->counted + counted_size + switches_size;
    record->catalog_size = catalog_size;
    selprof_copy(at(record->counted), module->counted, counted_size);
    selprof_copy(at(record->catalog), module->catalog, catalog_size);
    profile_state->modules_size += counted_size + switches_size + catalog_size;
    selprof_update_budget();
    record->older = selprof_profile->modules;
    publish(&selprof_profile->modules, record);
    return record;
}

void selprof_register_module(struct selprof_module *module, bool has_switches)
{
    if (module->record)
        return;
    const struct selprof_module_record *record = record_of(module, has_switches);
    selprof_has_compiled_probes |= !has_switches;
    module->record = record ? offset_of(record) : NO_RECORD;
    for (int i = 0; module->counted != module->counted_end && i < BIASES; i++) {
        if (!bias_owners[i].record && !port_new_thread_word(&bias_owners[i].word))
            break;
        if (!bias_owners[i].record || (bias_owners[i].record == module->record &&
                                       bias_owners[i].counted == module->counted)) {
            bias_owners[i].record = module->record;
            bias_owners[i].counted = module->counted;
            module->bias_tls_offset = bias_owners[i].word.tls_offset;
            break;
        }
    }
}

void SELPROF_SYMBOL(load)(struct selprof_module *module)
{
    if (!module->record) { /* portable code has a constructor in each object */
        port_lock();
        selprof_register_module(module, false);
        port_unlock();
    }
    port_find_variables();
    module->context_tls_offset = selprof_context_word.tls_offset;
}

static struct selprof_counters *find_counters(const struct selprof_module *module)
{
    for (selprof_offset next = running_thread ? running_thread->recorded.counters : 0; next;) {
        struct selprof_counters *counters = at(next);
        if (counters->module == module->record)
            return counters;
        next = counters->older;
    }
    return NULL;
}

static struct selprof_counters *make_counters(struct selprof_module *module, uintptr_t caller)
{
    selprof_register_module(module, false);
    if (module->record == NO_RECORD || !selprof_attach_thread(caller))
        return NULL;
    struct selprof_counters *counters = find_counters(module);
    if (!counters && (counters = selprof_allocate(size_of_counters(at(module->record))))) {
        counters->module = module->record;
        counters->older = running_thread->recorded.counters;
        publish(&running_thread->recorded.counters, counters);
    }
    return counters;
}

PORT_PROBE uint64_t SELPROF_SYMBOL(counters)(struct selprof_module *module)
{
    const struct selprof_counters *counters = find_counters(module);
    if (!counters && !(selprof_arena_full && module->record)) {
        port_lock();
        counters = make_counters(module, (uintptr_t)__builtin_return_address(0));
        port_unlock();
    }
    /* With no space for counters, probes count on top of the ids, which are not needed again. */
    uint64_t bias = (counters ? address_of(counters + 1) - address_of(module->counted) : 0) + 1;
    for (int i = 0; module->bias_tls_offset && i < BIASES; i++) {
        if (bias_owners[i].word.tls_offset == module->bias_tls_offset)
            port_set_thread_word(bias_owners[i].word, bias);
    }
    return bias;
}

uint64_t *selprof_counter_of(struct selprof_module *module, uint32_t index)
{
    static uint64_t uncounted;
    uint64_t bias = own_bias(module);
    if (bias % 2 == 0)
        bias = SELPROF_SYMBOL(counters)(module);
    return bias == 1 ? &uncounted : at_address(address_of(&module->counted[index]) + bias - 1);
}
