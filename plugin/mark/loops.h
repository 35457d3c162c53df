/* The option `inside`: markers on every edge into and out of a loop, and none in its rounds. */
#ifndef SELPROF_PLUGIN_MARK_LOOPS_H
#define SELPROF_PLUGIN_MARK_LOOPS_H

#include "plugin/select/choice.h"

/* Before there is a graph, in which nothing tells the line of `for (;;)` or `do`. */
void note_loop_heads(function *body);

/* Of the current function, which is the owner or the body of one of its OpenMP regions. */
void mark_loops(const choice &owner);

#endif
