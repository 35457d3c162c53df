/* Replacing the placeholders of one loop with variables that are added to the counters after it.
 * lower/loops.h says where that is done, and why. */
#ifndef SELPROF_PLUGIN_LOWER_DEFERRAL_H
#define SELPROF_PLUGIN_LOWER_DEFERRAL_H

#include "plugin/lower/placeholders.h"

/* For all but entries and exits, which can be deferred only in pairs. */
bool can_defer(const placeholder &what);

/* Inner loops must have been done. `is_narrow` says that the rounds can be counted in 32 bits, of
 * which twice as many fit in a vector. The caller must update the SSA form. */
void defer_counts_in(class loop *loop, bool is_narrow);

#endif
