/* The parts of a selected function that are rows of their own. To all later passes a part is a
 * function like any other, which was inlined. */
#ifndef SELPROF_PLUGIN_MARK_PARTS_H
#define SELPROF_PLUGIN_MARK_PARTS_H

#include "plugin/mark/placement.h"

#include "abi/catalog.h"

/* Where a statement stands in the function's own file; line 0 if it is not known to. */
expanded_location position_in(const choice &owner, location_t location);

/* Adds a part to the catalog, and gives the marker that starts it. `callee` may be null. */
marker add_part(const choice &owner, selprof_part_kind kind, location_t location,
                const char *callee = nullptr);

/* Whether the statement makes a thread wait for the others of its OpenMP team, or for tasks. */
bool is_barrier(const gimple *statement);

#endif
