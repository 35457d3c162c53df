/* Telling a change from noise, as docs/numbers.md sets out. */
#ifndef SELPROF_CLI_DIFF_VERDICT_H
#define SELPROF_CLI_DIFF_VERDICT_H

#include "cli/diff/comparison.h"

/* The family-wise significance level: the probability that noise alone makes any function slower or
 * faster. */
#define VERDICT_SIGNIFICANCE 0.05

/* Judges every change that is VERDICT_UNTESTED, and sets the comparison's counts. */
void verdict_give_all(struct comparison *comparison);

#endif
