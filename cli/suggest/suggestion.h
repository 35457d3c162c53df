/* From a survey run: the functions worth probing next time, within a budget of overhead. */
#ifndef SELPROF_CLI_SUGGEST_SUGGESTION_H
#define SELPROF_CLI_SUGGEST_SUGGESTION_H

#include "cli/suggest/rules.h"

struct candidate {
    struct row *row;
    const struct rule *rule;
    double price_ns;   /* of the probes of all that the rule selects */
    double benefit_ns; /* the time that only this function explains */
    bool is_hot;       /* under `auto`, it may be sampled */
};

/* Times are processor times, if the survey has those. */
struct suggestion {
    GArray *chosen;               /* struct candidate, the longest first */
    GArray *too_costly;           /* struct candidate: the next best, which do not fit the budget */
    GPtrArray *rules;             /* those of the candidates */
    enum selection_mode hot_mode; /* `time` where that costs less than a sampler */
    double benefit_ns;            /* of the chosen functions */
    double plain_ns;              /* the run's time without probes, as far as can be told */
    double price_ns;              /* of the chosen functions' probes */
    double covered_ns;            /* the self time of the chosen functions in the survey */
};

/* `budget` is a share of the time without probes. */
struct suggestion suggestion_make(const struct model *model, double budget);
void suggestion_clear(struct suggestion *suggestion);

#endif
