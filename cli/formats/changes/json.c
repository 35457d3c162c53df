/* A comparison as one JSON object. */
#include <math.h>

#include "cli/formats/changes/changes.h"
#include "cli/formats/common/fields.h"
#include "cli/formats/common/metrics.h"

#define JSON_FORMAT 1
#define DIGITS 15 /* leaves out the traces of binary fractions */

static json_t *number(double value)
{
    if (!isfinite(value))
        return json_null();
    return value == round(value) && fabs(value) < 0x1p62 ? json_integer(value) : json_real(value);
}

static json_t *describe_side(const struct comparison *comparison, enum side side)
{
    return json_pack("{so sI so}", "source", fields_text(comparison->sides[side].source), "runs",
                     (json_int_t)comparison->sides[side].run_count, "elapsed_ns",
                     fields_time(comparison->sides[side].elapsed_ns));
}

static json_t *describe_figures(const struct comparison *comparison, const struct change *change,
                                enum side side)
{
    const struct observation *mean = &change->means[side];
    if (!change->runs[side])
        return json_null();
    return json_pack("{so so so so so so so so}", "calls", number(mean->calls), "total_ns",
                     fields_time(mean->total_ns), "self_ns", fields_time(mean->self_ns),
                     "running_ns", fields_time(mean->running_ns), "self_running_ns",
                     fields_time(mean->self_running_ns), "judged_ns",
                     fields_time(change->judged_ns[side]), "metrics",
                     metrics_fields(comparison->metrics, change->metrics[side],
                                    comparison->sides[side].run_count),
                     "unmeasured", metrics_shortfalls(comparison->metrics, change->metrics[side]));
}

static json_t *describe_change(const struct comparison *comparison, const struct change *change)
{
    struct function *function = change->function;
    double rise = comparison_rise(change->judged_ns[SIDE_BEFORE], change->judged_ns[SIDE_AFTER]);
    return json_pack("{so so so sI ss sb sb so so so so sb sb so so}", "name",
                     fields_text(function_name(function)), "symbol", fields_text(function->symbol),
                     "file", fields_text(function->file), "line", (json_int_t)function->line,
                     "verdict", changes_verdict_name(change->verdict), "fails", change->fails,
                     "calls_changed", change->calls_changed, "change", number(rise),
                     "self_change_ns", fields_time(change->own_rise_ns), "noise_ns",
                     fields_time(change->noise_ns), "p_value", number(change->p_value), "steady",
                     change->steady, "sampled", change->sampled, "before",
                     describe_figures(comparison, change, SIDE_BEFORE), "after",
                     describe_figures(comparison, change, SIDE_AFTER));
}

static bool changes_json_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    const struct comparison *comparison = view->comparison;
    g_autoptr(GPtrArray) shown = changes_shown(view);
    json_t *functions = json_array();
    for (guint index = 0; index < shown->len; index++)
        json_array_append_new(functions, describe_change(comparison, shown->pdata[index]));
    g_autofree char *conclusion = changes_conclusion(comparison);
    g_autoptr(json_t) all = json_pack(
        "{si ss sb so so sb so sb ss so so}", "format", JSON_FORMAT, "time",
        time_kind_names[comparison->time], "in_turns", comparison->in_turns, "before",
        describe_side(comparison, SIDE_BEFORE), "after", describe_side(comparison, SIDE_AFTER),
        "tested", comparison_sees_noise(comparison), "fail_over", number(comparison->limit),
        "failed", comparison->failed_count > 0, "conclusion", conclusion, "notes",
        fields_texts(comparison->notes), "functions", functions);
    json_dumpf(all, out, JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));
    putc('\n', out);
    return true;
}

const struct format changes_json_format = {
    .name = "json",
    .extension = ".json",
    .write = changes_json_write,
    .holds_notes = true,
};
