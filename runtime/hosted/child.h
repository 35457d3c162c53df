/* Starting a forked child's profile, which is new or that of an ended child of the same parent.
 * Each function runs in the child, with that profile mapped and no other thread. */
#ifndef SELPROF_RUNTIME_HOSTED_CHILD_H
#define SELPROF_RUNTIME_HOSTED_CHILD_H

#include "runtime/hosted/snapshot.h"

#pragma GCC visibility push(hidden)

/* For a new profile, whose magic stays blank. `parent` is the parent's profile, mapped elsewhere.
 * Like the next, it fails if the storage does. */
bool selprof_begin_child_profile(const struct fork_snapshot *snapshot, const char *parent,
                                 uint32_t inherited_size);

/* Copy those of the snapshot's records that the profile lacks. */
bool selprof_inherit_records(const struct fork_snapshot *snapshot, const char *parent);

/* Open the snapshot's calls, from now on. Gives whether the sampler is needed. */
bool selprof_inherit_calls(const struct fork_snapshot *snapshot);

#pragma GCC visibility pop

#endif
