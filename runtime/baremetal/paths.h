/* The records of call paths, and the frames of their open calls. */
#ifndef SELPROF_RUNTIME_BAREMETAL_PATHS_H
#define SELPROF_RUNTIME_BAREMETAL_PATHS_H

#include "runtime/anchors.h"

#pragma GCC visibility push(hidden)

/* The function's path under the current one, which is made if need be; or NULL without space. An
 * anchor's depth never changes, so one that exists has space for its frame. */
path_record *selprof_find_path(context_record *context, uint32_t key);

/* End the innermost call of the context, which is of this path. */
void selprof_end_call(context_record *context, path_record *path);

/* Make the path current again; 0 stands for the root. The calls that this ends get `flags`. */
void selprof_unwind_to(context_record *context, selprof_offset link, uint32_t flags);

/* `probes` is the number of timed calls that the call has made. */
void selprof_note_extremes(path_record *path, uint32_t wall, uint32_t running, uint32_t probes);

#pragma GCC visibility pop

#endif
