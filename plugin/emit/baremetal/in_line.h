/* The probes that are a few instructions of Thumb-2. They leave a leaf function one. */
#ifndef SELPROF_PLUGIN_EMIT_BAREMETAL_IN_LINE_H
#define SELPROF_PLUGIN_EMIT_BAREMETAL_IN_LINE_H

#include "plugin/support/gcc.h"

bool has_probes_in_line();

bool may_count_in_line(function *body);
gimple *count_in_line(tree counter);

gimple *standby_in_line(tree token, tree counter, tree key);
gimple *leave_in_line(tree token);

#endif
