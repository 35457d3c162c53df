/* How each function's figures differ among the ranks of a job, or among other processes. Members
 * come one at a time and need not be kept, so the size follows the functions alone. */
#ifndef SELPROF_CLI_MODEL_SPREAD_H
#define SELPROF_CLI_MODEL_SPREAD_H

#include "cli/model/model.h"

enum spread_figure { SPREAD_CALLS, SPREAD_TOTAL, SPREAD_SELF, SPREAD_FIGURES };

struct range {
    double min, max, sum;
    struct process_identity min_at, max_at; /* the first member that has it */
};

struct spread {
    unsigned flags;
    struct range ranges[SPREAD_FIGURES];
};

/* The ranks or processes that are compared with one another. It starts all zero. */
struct cohort {
    unsigned member_count;
    struct process_identity first;
    bool spans_hosts;
    GHashTable *spreads; /* struct function -> struct spread; only those that some member ran */
};

/* The aggregate is finished. A function that it never called counts as zero. */
void cohort_add(struct cohort *cohort, const struct aggregate *member);
void cohort_clear(struct cohort *cohort);

/* NULL if no member ran the function, or there is only one member. */
const struct spread *cohort_spread(const struct cohort *cohort, const struct function *function);

double range_mean(const struct cohort *cohort, const struct range *range);

/* By what share of the mean the maximum exceeds it. */
double range_imbalance(const struct cohort *cohort, const struct range *range);

#endif
