#include "cli/formats/common/metrics.h"

#include <math.h>

#define LARGEST_AMOUNT 0x1p62

unsigned metrics_title_columns(struct grid_column *columns, const GPtrArray *names,
                               const char *prefix)
{
    unsigned count = MIN(names->len, METRICS_MOST_COLUMNS);
    for (unsigned index = 0; index < count; index++) {
        g_autofree char *title = g_strconcat(prefix, names->pdata[index], NULL);
        columns[index] = (struct grid_column){.title = g_intern_string(title)};
    }
    return count;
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
