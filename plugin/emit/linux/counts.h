/* Giving each `count` placeholder its counter. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_COUNTS_H
#define SELPROF_PLUGIN_EMIT_LINUX_COUNTS_H

#include "plugin/support/gcc.h"

/* Afterwards there are only `count` placeholders, whose subject is the counter's offset. Of those
 * that always come together only the first is left, and it counts for them all. */
void assign_counters(const vec<gimple *> &placeholders);

#endif
