/* The metrics of a function, an edge or a call path: an array of struct metric_sum, or NULL for
 * none. A metric's name is interned, so that its address stands for it in every model. */
#ifndef SELPROF_CLI_MODEL_METRICS_H
#define SELPROF_CLI_MODEL_METRICS_H

#include "cli/model/functions.h"
#include "cli/read/profile.h"

struct metric_sum {
    const char *name;
    /* `total` includes callees, and `self` leaves out those that have this metric too. A function
     * that lacks the metric has only the total of such callees. */
    double total, self;
    bool asked; /* by the function's own rule */
    uint64_t intervals, measured;
    enum selprof_metric_error error;
};

/* All zero if the array lacks it. */
struct metric_sum metrics_find(const GArray *metrics, const char *name);

/* The function's own figure; NAN if it was not measured. */
double metric_value(struct metric_sum sum);

/* Whether some calls are missing from the figure. */
static inline bool metric_falls_short(struct metric_sum sum)
{
    return sum.measured < sum.intervals;
}

bool metric_is_time(const char *name);

/* These make *metrics if need be. */
void metrics_add(GArray **metrics, const GArray *more);
void metrics_ask(GArray **metrics, const struct function *function);

/* What the function's `+sum=` came to in so many calls. `amounts` is NULL if none was recorded. */
void metrics_set_sums(GArray **metrics, const struct function *function, const int64_t *amounts,
                      uint64_t calls);

/* Leaves what was added since the earlier reading. */
void metrics_subtract(GArray *later, const GArray *earlier);
void metrics_free(GArray *metrics);

/* The metrics of each of the stack's nodes; NULL if none has any. */
GPtrArray *metrics_derive(struct functions *functions, const struct profile_stack *stack);

/* Adds the names that were asked for to a list that has the built-in ones first. */
void metrics_list(GPtrArray *names, const GArray *metrics);

#endif
