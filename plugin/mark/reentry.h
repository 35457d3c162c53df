/* Keeping an own probe from calling itself through a selected function in another file. */
#ifndef SELPROF_PLUGIN_MARK_REENTRY_H
#define SELPROF_PLUGIN_MARK_REENTRY_H

#include "plugin/support/gcc.h"

/* Makes the call unless the thread is inside an own probe. The thread keeps the stack pointer of
 * that probe's caller, and not a flag, so that a jump out of the probe does not silence all later
 * ones. */
gimple_seq unless_in_hook(gcall *hook_call);

#endif
