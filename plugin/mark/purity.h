/* Const and pure functions that have probes, or call one that has.
 *
 * Until inlining is over they must look impure, or GCC would merge and drop calls that could have
 * been counted for nothing. But what they are in the plain build must still be known, as GCC is to
 * hoist their calls afterwards (lower/pure_calls.h). So GCC's own analysis runs with the markers
 * disguised, and its findings are moved into notes. */
#ifndef SELPROF_PLUGIN_MARK_PURITY_H
#define SELPROF_PLUGIN_MARK_PURITY_H

#include "plugin/support/gcc.h"

/* As soon as the function is known to be defined here, before the front end folds its calls. */
void hide_declared_purity(tree decl);

/* Once all functions are marked: the same for whatever calls one that has probes. */
void hide_purity_of_callers();

/* These surround the two stages of GCC's `pure-const`: the look at each body, and then the
 * propagation, which under LTO is at link time. */
void begin_purity_summary();
void end_purity_summary();
void begin_purity_propagation();
void end_purity_propagation();

/* After that analysis: whether the function would be const or pure without probes. */
bool has_hidden_purity(tree decl);
void show_purity(tree decl);
void hide_purity(tree decl);

/* It has a loop or a recursion, or calls something that may have. */
bool is_unbounded(tree decl);
bool leads_to_recursion(tree decl);

/* The ids of the selected functions that a call of it may enter, less those listed before. */
void list_new_functions_beneath(tree decl, vec<uint64_t> &functions);

#endif
