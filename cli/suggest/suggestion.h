/* From a survey run: the functions worth probing next time, within a budget of overhead. */
#ifndef SELPROF_CLI_SUGGEST_SUGGESTION_H
#define SELPROF_CLI_SUGGEST_SUGGESTION_H

#include "cli/model/model.h"

struct suggestion {
    GPtrArray *chosen;     /* struct row, the longest first */
    GPtrArray *too_costly; /* struct row: the next best, which do not fit the budget */
    double plain_ns;       /* the run's time without probes, as far as can be told */
    double cost_ns;        /* of the chosen functions' probes */
    double covered_ns;     /* the self time of the chosen functions in the survey */
};

/* `budget` is a share of the time without probes. */
struct suggestion suggestion_make(const struct model *model, double budget);
void suggestion_clear(struct suggestion *suggestion);

#endif
