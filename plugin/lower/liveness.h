/* The statements that a function would need if it had no placeholders and no pins. */
#ifndef SELPROF_PLUGIN_LOWER_LIVENESS_H
#define SELPROF_PLUGIN_LOWER_LIVENESS_H

#include "plugin/support/gcc.h"

/* It is needed whatever becomes of its result. */
bool has_effect(gimple *statement);

/* Of the current function. Every block must lead to the exit, and have its post-dominator. */
void find_needed_statements(hash_set<gimple *> &needed);

#endif
