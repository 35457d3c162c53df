/* Keeping a child's file from being reused. A child with fewer privileges could leave addresses in
 * its profile that the next one's probes would write to. So it first makes an empty file beside its
 * own, as a marker. A mark on its own file it could undo, through the kept descriptor. All of this
 * is called with the lock held, or in a new child. */
#ifndef SELPROF_RUNTIME_LINUX_APART_H
#define SELPROF_RUNTIME_LINUX_APART_H

#include "runtime/linux/system.h"

#pragma GCC visibility push(hidden)

/* Mark this process's file, if it is a child's. If this fails, it must keep no descriptor. */
bool selprof_keep_apart(void);

/* Of a file in the run's folder. The first writes a path to the caller's buffer, as one of its own
 * would cost each child a page. */
bool selprof_is_kept_apart(uint64_t inode, uint64_t length, char *buffer);
void selprof_remove_apart_marker(uint64_t inode);

/* Whether the run's folder takes a new file from this process, tried with a marker. */
bool selprof_can_make_file(void);

#pragma GCC visibility pop

#endif
