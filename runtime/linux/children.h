/* The profiles of forked children. A parent lists them in its own, so that a new child can reuse
 * that of one that has ended, and a run's size follows the processes that are alive at once. */
#ifndef SELPROF_RUNTIME_LINUX_CHILDREN_H
#define SELPROF_RUNTIME_LINUX_CHILDREN_H

#include "runtime/hosted/snapshot.h"

#pragma GCC visibility push(hidden)

/* In the parent, with the lock held. Gives the entry that the child is to fill in, or 0. */
selprof_offset selprof_choose_child_entry(const struct fork_snapshot *snapshot);

/* In the child: put its own profile in place of the parent's. Gives whether it needs the sampler.
 */
bool selprof_start_child_profile(const struct fork_snapshot *snapshot, selprof_offset entry);

/* With the lock held, at exit: trim the files of ended children, and remove the unused ones. A
 * child that reuses this profile may reuse the others. */
void selprof_tidy_children(void);

#pragma GCC visibility pop

#endif
