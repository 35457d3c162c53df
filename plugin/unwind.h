/* C functions have no clean-up code, yet exceptions and cancellation pass through them. So those
 * with probes name a personality routine, which the unwinder calls as it leaves each frame. */
#ifndef SELPROF_PLUGIN_UNWIND_H
#define SELPROF_PLUGIN_UNWIND_H

#include "plugin/gcc.h"

void install_personality_hook();

/* If an exception from the statement would leave a function that has C++'s personality, give it
 * an empty handler. That ends its block; gives what followed it there, or null. */
basic_block catch_in_passing(gimple *statement);

/* Gives the `host` of the function's nests. */
uint64_t arrange_personality(function *body);

#endif
