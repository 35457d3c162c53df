/* Metrics as the formats show them. `names` is a model's or a comparison's list. */
#ifndef SELPROF_CLI_FORMATS_COMMON_METRICS_H
#define SELPROF_CLI_FORMATS_COMMON_METRICS_H

#include "cli/base/text.h"
#include "cli/formats/common/fields.h"

/* "3.10 ms" or "-10,062", after the prefix. */
struct figure metrics_amount(const char *prefix, const char *name, double amount);

/* Empty if the function lacks the metric; with ">" or as "n/a" if calls are missing from it. */
struct figure metrics_figure(struct metric_sum sum);

/* Why calls are missing from the figure. */
const char *metric_reason(struct metric_sum sum);

/* A whole number, or null. */
json_t *metrics_number(double amount);

/* An object with the figure of each metric that the function has, divided by `runs`. */
json_t *metrics_fields(const GPtrArray *names, const GArray *metrics, unsigned runs);

/* An object with the reason for each metric from which calls are missing. */
json_t *metrics_shortfalls(const GPtrArray *names, const GArray *metrics);

/* For the formats that have no way to say "not measured": the model's metrics that were, and a
 * figure as they can hold it. */
GPtrArray *metrics_measured(const struct model *model);
uint64_t metrics_cost(double amount);

#endif
