/* From a survey run: the functions worth probing next time, within a budget of overhead. */
#ifndef SELPROF_CLI_SUGGEST_PLAN_H
#define SELPROF_CLI_SUGGEST_PLAN_H

#include "cli/model/model.h"

struct plan {
    GPtrArray *chosen;     /* struct row, the longest first */
    GPtrArray *too_costly; /* the same, of the next best that do not fit */
    double plain_ns;       /* the run's time without probes, as far as can be told */
    double cost_ns;        /* of the chosen functions' probes */
    double covered_ns;     /* the self time of the chosen functions in the survey */
};

/* `budget` is a share of the time without probes. */
struct plan plan_make(const struct model *model, double budget);
void plan_clear(struct plan *plan);

#endif
