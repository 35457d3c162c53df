/* Letting GCC hoist, merge and drop calls of pure functions that have probes, and finding out
 * where it has.
 *
 * mark/purity.h leaves such a function looking impure, with a note of what it really is. While one
 * function is optimised, its callees get their purity back wherever more than a constant factor is
 * at stake. A pure_call placeholder stays where the source has each call. If the call is gone from
 * there in the end, the counts beneath it are lower than the source's, and the catalog says so. */
#ifndef SELPROF_PLUGIN_LOWER_PURE_CALLS_H
#define SELPROF_PLUGIN_LOWER_PURE_CALLS_H

#include "plugin/lower/placeholders.h"

/* A pass, after inlining. */
unsigned restore_purity(function *body);

/* A pass. GCC merges two equal calls that may throw only if they have the same handler, and each
 * inlined copy of a selected function brings its own. So those are merged here. */
unsigned merge_throwing_calls(function *body);

/* The call of this pure_call placeholder is no longer made. */
void note_saved_call(const placeholder &what);

/* After optimisation. Removes the placeholders, and makes the callees look impure again. */
void find_saved_calls(function *body);

#endif
