/* The probes of a machine for which the plugin has no instructions. Each is an ordinary call, and
 * the runtime does what abi/probe.h describes. A token stands for a nest's block and its caller.
 *
 *   find_nest(nest) -> token          look up the block
 *   enter_nest(nest) -> token         the same, and enter site 0
 *   check_owner(token) -> token       after a call, which may have come back in another context
 *   enter_site(token, offset)
 *   count_brief(token, offset, calls)
 *   leave_site(token, offset, back)   `back` is the offset of the parent's node
 *   site_may_jump(token, offset, own return address, kept return address) -> bool
 *   resume_site(token, offset)        make the site current again, for its tail call
 *   count(module, id, calls)          `id` points into the counted section
 *
 * `checkpoint`, `rewind`, `load` and `personality` are called in the ordinary way too. */
#ifndef SELPROF_ABI_PORTABLE_H
#define SELPROF_ABI_PORTABLE_H

#include "abi/probe.h"

/* In the low bits of a node's offset. */
enum selprof_offset_flag {
    SELPROF_OFFSET_TIMED = 1,
    SELPROF_OFFSET_UNWOUND = 2, /* an exception leaves the site */
    SELPROF_OFFSET_FLAGS = 7
};

#endif
