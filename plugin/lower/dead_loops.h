/* Searches that the plain build deletes, such as one whose result only an `assert` uses.
 *
 * Only running such a loop would count its calls, and that can make a linear program quadratic. So
 * it is left at once, the calls that depend on it are not counted, and the catalog says so. */
#ifndef SELPROF_PLUGIN_LOWER_DEAD_LOOPS_H
#define SELPROF_PLUGIN_LOWER_DEAD_LOOPS_H

#include "plugin/support/gcc.h"

/* After the loop passes, which have worked out all the counts that they can. */
unsigned cut_dead_loops(function *body);

#endif
