/* Folding recursion. A path on which no function repeats is an anchor. All calls made by one
 * function under one anchor share their records, however deep the recursion: they agree on the
 * caller and on the set of open functions, and that is all that counts and totals depend on. */
#ifndef SELPROF_RUNTIME_ANCHORS_H
#define SELPROF_RUNTIME_ANCHORS_H

#include "records.h"

/* Paths that may have several calls open at once. */
#define PATH_SHARED (SELPROF_PATH_RECURSIVE | SELPROF_PATH_MERGED)

/* Whether the function is that of the anchor, or of one outside it. A call of it is then
 * recursive, and stays under that anchor; any other call is a new anchor. */
__attribute__((visibility("hidden"))) bool selprof_is_open_under(selprof_offset anchor,
                                                                 function_id function);

#endif
