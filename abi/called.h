/* Called probes: the runtime does what abi/probe.h describes, so that the code has only a call.
 * They serve a machine for which the plugin has no instructions, and the colder places of a
 * function with very many probes. They preserve registers as the other entry points for probes do.
 *
 *   find_nest(open, nest)           look up the block
 *   enter_nest(open, nest)          the same, and enter site 0
 *   check_owner(open)               after a call, which may have come back in another context
 *   enter_site(open, offset)        the same, and enter the site
 *   leave_site(open, offset, back)  `back` is the offset of the parent's node
 *
 * These exist only where the plugin has no instructions:
 *
 *   add(counter, calls)             for a brief site
 *   count(module, id, calls)        `id` points into the counted section
 *
 * There, all entry points are called in the ordinary way. */
#ifndef SELPROF_ABI_CALLED_H
#define SELPROF_ABI_CALLED_H

#include "abi/probe.h"

/* The probes' variables, in the stack frame of the function that has the nest. */
struct selprof_open_nest {
    void *context;
    struct selprof_node *caller;
    struct selprof_block *block;
};

/* In the low bits of a node's offset. */
enum selprof_offset_flag {
    SELPROF_OFFSET_TIMED = 1,
    SELPROF_OFFSET_UNWOUND = 2, /* an exception leaves the site */
    SELPROF_OFFSET_STAYS = 4,   /* the current node does not go back */
    SELPROF_OFFSET_FLAGS = 7
};

#endif
