/* GCC merges and drops calls of functions that are declared const or pure. A function with probes
 * has an effect, whatever its declaration says. */
#ifndef SELPROF_PLUGIN_MARK_PURITY_H
#define SELPROF_PLUGIN_MARK_PURITY_H

#include "plugin/support/gcc.h"

/* As soon as the function is known to be defined here, before the front end folds its calls. */
void drop_declared_purity(tree decl);

/* Once all functions are marked: the same for whatever calls one that has probes. */
void drop_purity_of_callers();

#endif
