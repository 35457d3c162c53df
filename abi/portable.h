/* The probes of a machine for which the plugin has no instructions. Each is an ordinary call, and
 * the runtime does what abi/probe.h describes. A token stands for a nest's block and its caller.
 *
 *   enter_nest(nest) -> token        look up the block, and enter site 0
 *   check_owner(token) -> token      after a call, which may have come back on another stack
 *   enter_site(token, place)
 *   count_brief(token, place)
 *   leave_site(token, place, back)   `back` is the place of the parent's node
 *   count(module, id)                `id` points into the counted section
 *
 * `checkpoint`, `rewind`, `load` and `personality` are called in the ordinary way too. */
#ifndef SELPROF_ABI_PORTABLE_H
#define SELPROF_ABI_PORTABLE_H

#include "abi/probe.h"

/* In the low bits of a node's place. */
enum selprof_place_flag {
    SELPROF_PLACE_TIMED = 1,
    SELPROF_PLACE_UNWOUND = 2, /* an exception leaves the site */
    SELPROF_PLACE_FLAGS = 7
};

#endif
