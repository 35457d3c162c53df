/* How each function's figures differ among the ranks of a job, or among other processes. Members
 * come one at a time and need not be kept, so the size follows the functions alone. */
#ifndef SELPROF_CLI_MODEL_SPREAD_H
#define SELPROF_CLI_MODEL_SPREAD_H

#include "cli/model/model.h"

enum spread_figure { SPREAD_CALLS, SPREAD_TOTAL, SPREAD_SELF, SPREAD_FIGURES };

struct range {
    double min, max, sum;
    struct whereabouts min_at, max_at; /* the first member that has it */
};

struct spread {
    unsigned marks;
    struct range ranges[SPREAD_FIGURES];
};

/* Those that are compared with one another. All zero, it is empty. */
struct team {
    unsigned member_count;
    struct whereabouts first;
    bool spans_hosts;
    GHashTable *spreads; /* struct function -> struct spread; only those that some member ran */
};

/* The scope is finished. A function that it never called counts as zero. */
void team_add(struct team *team, const struct scope *member);
void team_clear(struct team *team);

/* NULL if no member ran the function, or there is only one member. */
const struct spread *team_spread(const struct team *team, const struct function *function);

double range_mean(const struct team *team, const struct range *range);

/* By what share of the mean the maximum exceeds it. */
double range_imbalance(const struct team *team, const struct range *range);

#endif
