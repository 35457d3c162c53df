/* Telling a change from noise, as docs/numbers.md sets out. */
#ifndef SELPROF_CLI_DIFF_VERDICT_H
#define SELPROF_CLI_DIFF_VERDICT_H

#include "cli/diff/comparison.h"

/* Gives every change its verdict, and sorts them. Each side must have a run. `limit` is the rise
 * that fails, as a share; NAN for none. */
void verdict_give_all(struct comparison *comparison, double limit);

/* Whether its time or its calls are known to have changed. */
static inline bool verdict_is_change(const struct change *change)
{
    return change->verdict < VERDICT_UNTESTED || change->calls_changed || change->fails;
}

#endif
