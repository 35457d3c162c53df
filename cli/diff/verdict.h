/* Telling a change from noise, as docs/numbers.md sets out. */
#ifndef SELPROF_CLI_DIFF_VERDICT_H
#define SELPROF_CLI_DIFF_VERDICT_H

#include "cli/diff/comparison.h"

/* The family-wise significance level: the probability that noise alone makes any function slower or
 * faster. */
#define VERDICT_SIGNIFICANCE 0.05

/* Gives every change its verdict, and sorts them. Each side must have a run. `limit` is the rise
 * that fails, as a share; NAN for none. */
void verdict_give_all(struct comparison *comparison, double limit);

#endif
