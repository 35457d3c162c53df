/* Keeping loops fit for the loop optimisers, which give up at any placeholder.
 *
 * In a loop that makes no call and whose trip count is known on entry, counting is *deferred*:
 * the calls are added up in ordinary variables, which GCC can vectorise or work out in closed
 * form, and a placeholder after the loop adds them to the counters.
 *
 * Deferring costs nothing if each site is brief and is entered in every round. Any other loop gets
 * a *trial*: a deferred and a probed version behind a loop_choice. The deferred one is kept only
 * if GCC has gained something by it, so a function loses its time only where it must. */
#ifndef SELPROF_PLUGIN_LOWER_LOOPS_H
#define SELPROF_PLUGIN_LOWER_LOOPS_H

#include "plugin/support/gcc.h"

/* Before small loops are unrolled. It makes no trials. */
unsigned defer_counts_early(function *body);

/* Among the loop passes, when invariant loads have left the loops. */
unsigned defer_counts(function *body);

/* After the loop passes. */
unsigned judge_loop_trials(function *body);

#endif
