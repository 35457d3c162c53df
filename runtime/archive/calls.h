/* Adding a context's call paths to an archive. Calls that were still open are ended as a report
 * would end them, since an archive has no frames. */
#ifndef SELPROF_RUNTIME_ARCHIVE_CALLS_H
#define SELPROF_RUNTIME_ARCHIVE_CALLS_H

#include "runtime/archive/records.h"

#pragma GCC visibility push(hidden)

void selprof_archive_calls(struct archive *archive, struct selprof_context *context,
                           const struct selprof_context *from, selprof_offset from_offset);

/* The offset of the context's node for one of the source's; or 0. */
selprof_offset selprof_archived_node(struct archive *archive, const struct selprof_context *context,
                                     selprof_offset node);

#pragma GCC visibility pop

#endif
