/* The plugin's passes and hooks, in the order in which a function meets them. */
#ifndef SELPROF_PLUGIN_PASSES_H
#define SELPROF_PLUGIN_PASSES_H

#include "plugin/gcc.h"

/* purity.cc: a function with probes has an effect, whatever its declaration says. */
void drop_declared_purity(tree decl);
void drop_purity_of_callers();

/* mark.cc: put markers into a selected function. */
unsigned mark_function(function *body);
void mark_jump_targets();

/* pin.cc: keep calls of const and pure functions after a program's own start probe. */
unsigned pin_work_between_hooks(function *body);

/* split.cc: keep the exit markers from hindering partial inlining. */
unsigned lift_exit_markers(function *body);
unsigned restore_exit_markers(function *body);

/* nest.cc: after inlining, find each marker's site. */
unsigned find_nests(function *body);

/* expand.cc: after all other optimisation, turn markers into probes. */
unsigned expand_probes(function *body);

#endif
