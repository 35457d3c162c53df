#include "cli/formats/common/metrics.h"

#include <math.h>

#define LARGEST_AMOUNT 0x1p62

const char *metric_reason(struct metric_sum sum)
{
    static const char *const reasons[SELPROF_METRIC_ERROR_KINDS] = {
        [SELPROF_METRIC_OK] = "a call was still open, or it ended or changed threads unseen",
        [SELPROF_METRIC_ABSENT] = "the machine has no such hardware counter, as is usual in a "
                                  "virtual one",
        [SELPROF_METRIC_FORBIDDEN] = "the system forbids it; set kernel.perf_event_paranoid to 2, "
                                     "or allow the system call in the sandbox",
        [SELPROF_METRIC_HIDDEN] = "the system does not let programs read counters with rdpmc; "
                                  "write 1 to /sys/bus/event_source/devices/cpu/rdpmc",
        [SELPROF_METRIC_BUSY] = "no hardware counter, descriptor or locked memory was free; ask "
                                "for fewer metrics, or raise `ulimit -l`",
        [SELPROF_METRIC_INTERRUPTED] =
            "the hardware counter stood still during calls; keep the "
            "program on one kind of core with taskset, or ask for fewer metrics",
    };
    return reasons[sum.error];
}

uint64_t metrics_cost(double amount)
{
    return llround(fmin(fmax(amount, 0), LARGEST_AMOUNT));
}

struct figure metrics_amount(const char *prefix, const char *name, double amount)
{
    struct figure size = metric_is_time(name) ? text_duration("", fabs(amount))
                                              : text_count(metrics_cost(fabs(amount)));
    struct figure figure;
    g_snprintf(figure.text, sizeof figure.text, "%s%s%s", prefix, amount < 0 ? "-" : "", size.text);
    return figure;
}

struct figure metrics_figure(struct metric_sum sum)
{
    if (sum.measured)
        return metrics_amount(metric_falls_short(sum) ? ">" : "", sum.name, sum.total);
    if (metric_falls_short(sum))
        return (struct figure){"n/a"};
    return sum.asked ? (struct figure){"-"} : (struct figure){""};
}

json_t *metrics_number(double amount)
{
    if (isnan(amount))
        return json_null();
    json_int_t size = metrics_cost(fabs(amount));
    return json_integer(amount < 0 ? -size : size);
}

json_t *metrics_fields(const GPtrArray *names, const GArray *metrics, unsigned runs)
{
    json_t *fields = json_object();
    for (guint index = 0; index < names->len; index++) {
        struct metric_sum sum = metrics_find(metrics, names->pdata[index]);
        if (sum.asked)
            json_object_set_new(fields, sum.name, metrics_number(metric_value(sum) / runs));
    }
    return fields;
}

json_t *metrics_shortfalls(const GPtrArray *names, const GArray *metrics)
{
    json_t *fields = json_object();
    for (guint index = 0; index < names->len; index++) {
        struct metric_sum sum = metrics_find(metrics, names->pdata[index]);
        if (metric_falls_short(sum))
            json_object_set_new(fields, sum.name, json_string(metric_reason(sum)));
    }
    return fields;
}

GPtrArray *metrics_measured(const struct model *model)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint index = 0; index < model->metrics->len; index++)
        if (metrics_find(model->all_metrics, model->metrics->pdata[index]).measured)
            g_ptr_array_add(names, model->metrics->pdata[index]);
    return names;
}
