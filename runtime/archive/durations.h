/* Adding a context's histograms, values, slowest calls and traced calls to an archive. */
#ifndef SELPROF_RUNTIME_ARCHIVE_DURATIONS_H
#define SELPROF_RUNTIME_ARCHIVE_DURATIONS_H

#include "runtime/archive/records.h"

#pragma GCC visibility push(hidden)

/* The context's calls must have been added. */
void selprof_archive_durations(struct archive *archive, struct selprof_context *context,
                               const struct selprof_context *from);

#pragma GCC visibility pop

#endif
