#include "cli/standby/resolve.h"

#include "abi/metrics.h"

static enum selprof_switch_mode mode_of(const struct selection_rule *rule)
{
    if (rule->trace)
        return SELPROF_SWITCH_TRACE;
    if (rule->mode == SELECTION_COUNT)
        return SELPROF_SWITCH_COUNT;
    return rule->mode == SELECTION_TIME ? SELPROF_SWITCH_TIME : SELPROF_SWITCH_AUTO;
}

GArray *resolve_switches(const struct selection *selection, const struct functions *functions)
{
    GArray *switches = g_array_new(false, false, sizeof(struct selprof_switch));
    for (guint index = 0; selection_rule_count(selection) && index < functions->all->len; index++) {
        struct function *function = functions->all->pdata[index];
        if (!function->standby)
            continue;
        struct selection_function subject = function_subject(function);
        const struct selection_rule *rule = selection_match(selection, &subject);
        if (!rule || rule->excludes || rule->probes ||
            (function->callee && !rule->calls && rule->has_wildcard))
            continue;
        if (!rule->inside &&
            (function->part == SELPROF_PART_LOOP || function->part == SELPROF_PART_CALL))
            continue;
        struct selprof_switch wanted = {
            function->id, mode_of(rule),
            function->part ? 0 : rule->metrics & ~(1U << SELPROF_METRIC_COUNTER)};
        if (wanted.mode != SELPROF_SWITCH_COUNT || !function->always_counts)
            g_array_append_val(switches, wanted);
    }
    return switches;
}

const char *resolve_compiled_option(const struct selection_rule *rule)
{
    return rule->probes    ? "probes="
           : rule->counter ? "+counter="
           : rule->by      ? "by="
           : rule->sums    ? "+sum="
                           : NULL;
}
