/* What the core needs from a port. The core keeps each context's open calls, adds up their times
 * and folds recursion. A port lays out the records, and has these inline in its records.h:
 *
 *   node_record, path_of(node)    what counts the calls on one call path, and its path_record
 *   path_record                   has `total`, `self` and `flags`
 *   function_id, function_of(path), outer_anchor_of(path)
 *   struct context                  its `recorded` has `latest`, `flags`, `frames`, `depth` and
 *                                 `frame_capacity`, as in struct selprof_context
 *   current_node(context), set_current(context, node), is_running(context)
 *   set_clocked(node), clear_clocked(node)
 *   at(offset), offset_of(record)
 *   base_of(context), at_from(base, offset), offset_from(base, record)   the same, for hot code
 *   FIRST_FRAMES                  how many a new context has space for
 *   port_clock()                  ticks
 *   port_add(word, amount)        an update that no signal or interrupt divides */
#ifndef SELPROF_RUNTIME_PORT_H
#define SELPROF_RUNTIME_PORT_H

#include "records.h"

#pragma GCC visibility push(hidden)

struct call {
    uint64_t end, ticks, self;
};

/* With the lock held: zeroed memory in the profile, or NULL. */
void *port_allocate(struct context *context, size_t size);

/* Called as the top frame's call is about to end. Gives its end. */
uint64_t port_end_gap(struct context *context, uint64_t now);

/* Called once the frame's time has been added to its path. The call is not complete if it goes
 * on unclocked, or ended at an unknown time. */
void port_finish_call(struct context *context, const struct selprof_frame *frame,
                      const struct call *call, bool is_complete);

#pragma GCC visibility pop

#endif
