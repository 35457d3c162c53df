#include "runtime/hosted/switches.h"

#include <errno.h>

#include "runtime/hosted/modules.h"
#include "runtime/hosted/open_calls.h"
#include "runtime/hosted/survey.h"

static struct selprof_standby_module *loaded;

/* A module is also unloaded at exit, while its probes may still run. So its tables are freed only
 * when another module is loaded in its place. */
static struct standby *unloaded;

struct selprof_standby_module *
selprof_next_standby_module(const struct selprof_standby_module *module)
{
    return module ? module->next : loaded;
}

static struct selprof_standby_module **link_to(const struct selprof_standby_module *module)
{
    struct selprof_standby_module **link = &loaded;
    while (*link && *link != module)
        link = &(*link)->next;
    return link;
}

static void free_tables_at(const struct selprof_standby_module *module)
{
    struct standby **link = &unloaded;
    while (*link && (*link)->module != module)
        link = &(*link)->next_unloaded;
    struct standby *found = *link;
    if (found) {
        *link = found->next_unloaded;
        port_free_private_memory(found, found->size);
    }
}

/* Portable code has a constructor and a destructor in each object. */
EXPORTED void SELPROF_SYMBOL(load_standby)(struct selprof_standby_module *module)
{
    port_lock();
    bool is_new = !*link_to(module);
    if (is_new) {
        *link_to(module) = module;
        free_tables_at(module);
    }
    port_unlock();
    if (is_new)
        port_choose_switches(module);
}

EXPORTED void SELPROF_SYMBOL(unload_standby)(struct selprof_standby_module *module)
{
    port_lock();
    struct standby *standby = module->state;
    if (*link_to(module)) {
        *link_to(module) = module->next;
        if (standby) {
            standby->next_unloaded = unloaded;
            unloaded = standby;
        }
    }
    port_unlock();
}

/* NULL while the module is not in the profile. */
static struct selprof_switch_record *records_of(const struct standby *standby)
{
    const struct selprof_module_record *record = record_of_module(&standby->counted);
    return record ? at(record->switches) : NULL;
}

static void describe_nest(struct standby_nest *nest, uint64_t id, uint16_t flags,
                          uint16_t frame_kib)
{
    *nest = (struct standby_nest){
        {.key = (id + flags * UINT64_C(0x9e3779b97f4a7c15)) | 1,
         .block_size = sizeof(struct selprof_block) + 2 * sizeof(uint64_t),
         .site_count = 3,
         .frame_kib = frame_kib},
        {{.function = id, .flags = flags},
         {id, sizeof(struct selprof_block), SELPROF_PARENT_IS_CALLER,
          SELPROF_SITE_BRIEF | SELPROF_SITE_STANDBY},
         {id, sizeof(struct selprof_block) + sizeof(uint64_t), SELPROF_PARENT_IS_CALLER,
          SELPROF_SITE_BRIEF | SELPROF_SITE_STANDBY | SELPROF_SITE_FREE}}};
}

static const struct standby_nest *nest_for(const struct standby *standby, uint32_t index,
                                           enum selprof_switch_mode mode)
{
    if (mode < SELPROF_SWITCH_AUTO)
        return NULL;
    struct standby_function *function = &standby->functions[index];
    struct standby_nest *nest =
        &standby->nests[(size_t)(mode - SELPROF_SWITCH_AUTO) * 2 * standby->function_count + index];
    if (function->described_modes & 1U << mode)
        return nest;
    function->described_modes |= 1U << mode;
    uint64_t id = standby->counted.counted[index];
    uint16_t flags = SELPROF_SITE_STANDBY | (mode >= SELPROF_SWITCH_TIME ? SELPROF_SITE_TIMED : 0) |
                     (mode == SELPROF_SWITCH_TRACE ? SELPROF_SITE_TRACED : 0);
    describe_nest(nest, id, flags, function->frame_kib);
    if (function->is_coroutine)
        describe_nest((struct standby_nest *)resumed_nest(standby, nest), id,
                      flags | SELPROF_SITE_RESUMED, function->frame_kib);
    return nest;
}

/* A function's points must be awake before it is switched on, so that no exit is missed. */
static void set_mode(struct standby *standby, struct standby_function *function,
                     enum selprof_switch_mode mode, unsigned metrics, unsigned flags)
{
    uint32_t index = function - standby->functions;
    struct selprof_switch_record *records = records_of(standby);
    bool stops = function->nest && mode < SELPROF_SWITCH_AUTO;
    function->metrics = metrics;
    function->mode = mode;
    function->until_evaluation = flags & SELPROF_SWITCH_IS_SURVEYED && mode;
    function->is_new = function->until_evaluation;
    if (stops) {
        function->off_count = selprof_switch_count + 1;
        function->record.off_at = records ? port_clock() : 0;
    }
    __atomic_store_n(&function->nest, nest_for(standby, index, mode), __ATOMIC_RELEASE);
    function->record.mode = mode ? mode : function->record.mode;
    function->record.metrics |= metrics;
    function->record.flags = flags | (mode ? SELPROF_SWITCH_IS_ON : 0);
    if (records)
        records[index] = function->record;
}

/* Each context now looks for open calls whose exits it will not see. A probe that is compiled in
 * does that only when its look-up misses. */
static void announce_switches(void)
{
    __atomic_store_n(&selprof_switch_count, selprof_switch_count + 1, __ATOMIC_RELEASE);
    if (selprof_profile && selprof_has_compiled_probes)
        port_clear_slots();
}

static int find_tables(struct selprof_standby_module *module)
{
    if (!module->state)
        module->state = selprof_index_points(module);
    return module->state ? 0 : ENOMEM;
}

/* Each function's `chosen` has been set. */
static int switch_as_chosen(struct standby *standby, unsigned flags)
{
    struct standby_function *end = standby->functions + standby->function_count;
    for (struct standby_function *function = standby->functions; function < end; function++) {
        if (function->mode > function->chosen.mode && function->chosen.mode < SELPROF_SWITCH_AUTO)
            set_mode(standby, function, function->chosen.mode, 0, 0);
        selprof_want_points(standby, function, function->chosen.mode);
    }
    announce_switches(); /* before any exit's point goes to sleep */
    int error = selprof_patch_points(standby);
    for (struct standby_function *function = standby->functions; function < end; function++) {
        if (function->chosen.mode && !error)
            set_mode(standby, function, function->chosen.mode, function->chosen.metrics, flags);
        function->chosen.mode = SELPROF_SWITCH_OFF;
    }
    announce_switches();
    return error;
}

int selprof_set_switches(struct selprof_standby_module *module,
                         const struct selprof_switch *switches, size_t count)
{
    for (const struct selprof_switch *each = switches; each < switches + count; each++) {
        if (!each->mode || each->mode > SELPROF_SWITCH_TRACE)
            continue;
        if (find_tables(module))
            return ENOMEM;
        struct standby_function *function = selprof_standby_function(module->state, each->function);
        if (function) {
            function->chosen.mode = each->mode;
            function->chosen.metrics = each->mode >= SELPROF_SWITCH_TIME
                                           ? each->metrics & ~(1U << SELPROF_METRIC_COUNTER)
                                           : 0;
        }
    }
    return module->state ? switch_as_chosen(module->state, 0) : 0;
}

int selprof_start_survey(struct selprof_standby_module *module, uint32_t budget)
{
    if (find_tables(module))
        return ENOMEM;
    struct standby *standby = module->state;
    for (uint32_t index = 0; index < standby->function_count; index++) {
        standby->functions[index].chosen.mode = SELPROF_SWITCH_TIME;
        standby->functions[index].chosen.metrics = 0;
    }
    selprof_survey_budget = budget;
    return switch_as_chosen(standby, SELPROF_SWITCH_IS_SURVEYED);
}

void selprof_switch_off_as_too_hot(struct standby *standby, struct standby_function *function)
{
    set_mode(standby, function, SELPROF_SWITCH_OFF, 0,
             SELPROF_SWITCH_IS_SURVEYED | SELPROF_SWITCH_WAS_TOO_HOT);
    selprof_want_points(standby, function, SELPROF_SWITCH_OFF);
    announce_switches();
}

void selprof_record_switches(struct selprof_standby_module *module)
{
    struct standby *standby = module->state;
    bool has_any = false;
    for (uint32_t index = 0; standby && !standby->counted.record && index < standby->function_count;
         index++)
        has_any |= standby->functions[index].record.mode;
    if (has_any)
        selprof_record_standby_module(module);
}

void selprof_record_standby_module(struct selprof_standby_module *module)
{
    if (find_tables(module))
        return;
    struct standby *standby = module->state;
    selprof_register_module(&standby->counted, true);
    struct selprof_switch_record *records = records_of(standby);
    for (uint32_t index = 0; records && index < standby->function_count; index++) {
        /* A library that is loaded again finds its earlier record. */
        if (standby->functions[index].record.mode)
            records[index] = standby->functions[index].record;
    }
}
