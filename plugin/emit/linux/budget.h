/* A limit on the probes that one function has in line.
 *
 * Each brings branches, and new values of variables that live long. GCC's later passes take time
 * and memory that grow with the square of those. So past a budget that follows the function's own
 * size, the probes in its coldest places are called (abi/called.h). */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_BUDGET_H
#define SELPROF_PLUGIN_EMIT_LINUX_BUDGET_H

#include "plugin/support/statements.h"

/* Of these placeholders of probes that branch, leaves those that are over the budget. */
void keep_those_over_budget(function *body, vec<gimple *> &branching);

#endif
