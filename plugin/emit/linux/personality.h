/* C functions have no clean-up code, yet exceptions and cancellation pass through them. So those
 * with probes name a personality routine, which the unwinder calls as it leaves each frame. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_PERSONALITY_H
#define SELPROF_PLUGIN_EMIT_LINUX_PERSONALITY_H

#include "plugin/support/gcc.h"

void install_personality_hook();

/* Gives the `physical_function` of the function's nests. */
uint64_t arrange_personality(function *body);

#endif
