/* The option `calls`: markers around the calls to functions that are compiled elsewhere. */
#ifndef SELPROF_PLUGIN_MARK_CALLEES_H
#define SELPROF_PLUGIN_MARK_CALLEES_H

#include "plugin/support/gcc.h"

/* Must run before the function's own markers are added, which then enclose these. */
void mark_calls(function *body);

/* GCC turns printf into puts, or memcpy into an assignment, before any pass sees the call. So
 * from the end of parsing until all is marked, a selected builtin passes for a plain function. */
void prepare_for_calls();
void restore_builtins();

#endif
