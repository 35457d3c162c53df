/* What the marking of bodies shares with that of calls, and with a program's own probes. */
#ifndef SELPROF_PLUGIN_MARK_H
#define SELPROF_PLUGIN_MARK_H

#include "plugin/choice.h"
#include "plugin/placement.h"

/* Its entry, or its count. */
marker marker_of(const choice &chosen);

void set_marked_body(function *body, gimple_seq statements, const char *note);

/* Unless it is always_inline. */
void forbid_inlining(tree decl);

#endif
