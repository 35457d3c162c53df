#include "runtime/hosted/points.h"

#include <errno.h>

static const struct selprof_step *described_steps(const struct selprof_point *point)
{
    return target_of(&point->steps);
}

static uint32_t *slot_for(const struct standby *standby, uint64_t id)
{
    for (uint32_t slot = id;; slot++) {
        uint32_t *found = &standby->by_id[slot & standby->slot_mask];
        if (!*found || standby->counted.counted[*found - 1] == id)
            return found;
    }
}

struct standby_function *selprof_standby_function(const struct standby *standby, uint64_t id)
{
    uint32_t found = *slot_for(standby, id);
    return found ? &standby->functions[found - 1] : NULL;
}

static void *take(uintptr_t *next, size_t size)
{
    uintptr_t start = *next;
    *next += round_up(size, sizeof(uint64_t));
    return at_address(start);
}

/* Gives the end of the tables, which follow `start`. Most of their pages are never touched. */
static uintptr_t lay_out(struct standby *standby, uintptr_t start, size_t functions, size_t steps,
                         size_t span)
{
    standby->steps = take(&start, steps * sizeof *standby->steps);
    standby->functions = take(&start, functions * sizeof *standby->functions);
    standby->counted.counted = take(&start, functions * sizeof(uint64_t));
    standby->changed = take(&start, functions * sizeof *standby->changed);
    standby->by_id = take(&start, (standby->slot_mask + 1) * sizeof *standby->by_id);
    standby->by_address = take(&start, (span / 4 + 1) * sizeof *standby->by_address);
    standby->nests = take(&start, functions * TIMING_MODES * 2 * sizeof *standby->nests);
    return start;
}

static struct standby *allocate_tables(const struct selprof_standby_module *module)
{
    size_t functions = module->starts_end - module->starts;
    size_t steps = 1;
    uintptr_t highest = 0;
    struct standby sized = {.lowest_address = UINTPTR_MAX, .slot_mask = 1};
    for (const struct selprof_point *point = module->points; point < module->points_end; point++) {
        uintptr_t address = (uintptr_t)target_of(&point->address);
        sized.lowest_address = address < sized.lowest_address ? address : sized.lowest_address;
        highest = address > highest ? address : highest;
        const struct selprof_step *step = described_steps(point);
        do
            steps++;
        while (!step++->is_last);
    }
    while (sized.slot_mask < 2 * functions)
        sized.slot_mask = 2 * sized.slot_mask + 1;
    size_t span = highest ? highest - sized.lowest_address : 0;
    sized.size = lay_out(&sized, sizeof sized, functions, steps, span);
    struct standby *standby = port_private_memory(sized.size);
    if (standby) {
        *standby = sized;
        lay_out(standby, address_of(standby + 1), functions, steps, span);
    }
    return standby;
}

static void list_functions(struct standby *standby, const struct selprof_standby_module *module)
{
    uint64_t *ids = (uint64_t *)standby->counted.counted;
    for (const struct selprof_switch *each = module->starts; each < module->starts_end; each++) {
        uint32_t *slot = slot_for(standby, each->function);
        if (!*slot) {
            ids[standby->function_count] = each->function;
            *slot = ++standby->function_count;
        }
    }
    standby->counted.counted_end = ids + standby->function_count;
    standby->counted.catalog = module->catalog;
    standby->counted.catalog_end = module->catalog_end;
}

static void list_steps(struct standby *standby, const struct selprof_standby_module *module)
{
    /* With LTO, code may be inlined from an object whose other contents the linker leaves out. */
    static struct standby_function unknown;
    uint32_t count = 1;
    for (const struct selprof_point *point = module->points; point < module->points_end; point++) {
        standby->by_address[((uintptr_t)target_of(&point->address) - standby->lowest_address) / 4] =
            count;
        const struct selprof_step *step = described_steps(point);
        do {
            struct standby_function *function = selprof_standby_function(standby, step->function);
            function = function ? function : &unknown;
            standby->steps[count] = (struct step){function,    point,      function->first_step,
                                                  step->level, step->kind, step->is_last};
            if (step->kind != SELPROF_STEP_CALLER)
                function->first_step = count;
            function->is_coroutine |= step->kind == SELPROF_STEP_RESUME;
            if (step->frame_kib > function->frame_kib)
                function->frame_kib = step->frame_kib;
            count++;
        } while (!step++->is_last);
    }
}

struct standby *selprof_index_points(struct selprof_standby_module *module)
{
    struct standby *standby = allocate_tables(module);
    if (standby) {
        standby->module = module;
        list_functions(standby, module);
        list_steps(standby, module);
    }
    return standby;
}

void selprof_want_points(struct standby *standby, struct standby_function *function,
                         enum selprof_switch_mode mode)
{
    mode = mode < SELPROF_SWITCH_AUTO ? mode : SELPROF_SWITCH_AUTO;
    if (function->wanted == mode)
        return;
    function->wanted = mode;
    if (!function->is_changed)
        standby->changed[standby->changed_count++] = function - standby->functions;
    function->is_changed = true;
}

static bool is_needed(const struct step *step)
{
    if (step->function->wanted == SELPROF_SWITCH_COUNT)
        return step->kind == SELPROF_STEP_ENTER || step->kind == SELPROF_STEP_BRIEF ||
               step->kind == SELPROF_STEP_LOOP;
    return step->function->wanted && step->kind != SELPROF_STEP_CALLER;
}

static bool is_wanted(const struct standby *standby, const void *address)
{
    const struct step *step = steps_at(standby, (uintptr_t)address);
    do {
        if (is_needed(step))
            return true;
    } while (!step++->is_last);
    return false;
}

/* Gives the range of the points that are not as they are wanted. If `writes`, it mends them, and
 * that range must be writable. */
static struct address_range visit_changes(const struct standby *standby, bool writes)
{
    uintptr_t low = UINTPTR_MAX;
    uintptr_t high = 0;
    for (uint32_t index = 0; index < standby->changed_count; index++) {
        const struct step *step;
        for (uint32_t next = standby->functions[standby->changed[index]].first_step; next;
             next = step->next_of_function) {
            step = &standby->steps[next];
            void *address = target_of(&step->point->address);
            bool wakes = is_wanted(standby, address);
            if (port_point_is_awake(address) == wakes)
                continue;
            if (writes)
                port_set_point(address, standby->module->trampoline, wakes);
            low = (uintptr_t)address < low ? (uintptr_t)address : low;
            high = (uintptr_t)address > high ? (uintptr_t)address : high;
        }
    }
    return high ? (struct address_range){low, high - low + sizeof(uint32_t)}
                : (struct address_range){0};
}

int selprof_patch_points(struct standby *standby)
{
    struct address_range range = visit_changes(standby, false);
    if (range.size) {
        if (!port_points_reach(range.low, range.low + range.size, standby->module->trampoline))
            return ERANGE;
        int error = port_open_code(range);
        if (error)
            return error;
        visit_changes(standby, true);
        port_close_code();
    }
    while (standby->changed_count)
        standby->functions[standby->changed[--standby->changed_count]].is_changed = false;
    return 0;
}
