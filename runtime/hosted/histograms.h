/* What is kept of a finished clocked call besides its time: the histogram and the ring. */
#ifndef SELPROF_RUNTIME_HOSTED_HISTOGRAMS_H
#define SELPROF_RUNTIME_HOSTED_HISTOGRAMS_H

#include "runtime/frames.h"
#include "runtime/hosted/throttle.h"

#pragma GCC visibility push(hidden)

void selprof_add_to_histogram(const struct selprof_node *node, uint64_t ticks);
/* Make the record that *link is to point at, unless it is there. NULL without space. */
void *selprof_make_once(const struct selprof_path *path, selprof_offset *link, uint64_t size);

/* Also traces or throttles, as the site asks. */
void selprof_record_call(struct selprof_node *node, struct call call);

void selprof_trace_call(const struct selprof_path *path, uint64_t end, uint64_t ticks);

#pragma GCC visibility pop

#endif
