/* GCC inlines the head of a function and splits off the rest only if both end in a bare return.
 * So these two passes take out the exit markers of the function itself, and put them back after
 * GCC's `fnsplit`. */
#ifndef SELPROF_PLUGIN_MARK_PARTIAL_INLINING_H
#define SELPROF_PLUGIN_MARK_PARTIAL_INLINING_H

#include "plugin/support/gcc.h"

unsigned lift_exit_markers(function *body);
unsigned restore_exit_markers(function *body);

#endif
