/* Markers around call statements: with `calls`, of functions that are compiled elsewhere; and with
 * `inside`, all of them. */
#ifndef SELPROF_PLUGIN_MARK_CALLEES_H
#define SELPROF_PLUGIN_MARK_CALLEES_H

#include "plugin/select/choice.h"

/* Must run before the function's own markers are added, which then enclose these. `owner` is
 * null unless the function has `inside`. */
void mark_calls(function *body, const choice *owner);

/* GCC turns printf into puts, or memcpy into an assignment, before any pass sees the call. So
 * from the end of parsing until all is marked, a selected builtin passes for a plain function. */
void prepare_for_calls();
void restore_builtins();

#endif
