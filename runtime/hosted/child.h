/* Starting a forked child's profile, which is new or that of an ended child of the same parent.
 * Each function runs in the child, with that profile mapped and no other thread. */
#ifndef SELPROF_RUNTIME_HOSTED_CHILD_H
#define SELPROF_RUNTIME_HOSTED_CHILD_H

#include "runtime/hosted/snapshot.h"

#pragma GCC visibility push(hidden)

/* Then a child may walk thousands of call paths, most of them once. The page faults and cache
 * misses of that would cost far more than its probes. */
static inline bool has_large_selection(const struct profile *profile)
{
    return profile->modules_size >= 256 << 10;
}

/* For a new profile, whose magic stays blank. `parent` is the parent's profile, mapped elsewhere.
 * Like the next, it fails if the storage does. */
bool selprof_begin_child_profile(const struct fork_snapshot *snapshot, const char *parent,
                                 uint32_t inherited_size);

/* Copy those of the snapshot's records that the profile lacks. */
bool selprof_inherit_records(const struct fork_snapshot *snapshot, const char *parent);

/* Open the snapshot's calls, from now on. Gives whether the sampler is needed. */
bool selprof_inherit_calls(const struct fork_snapshot *snapshot);

/* Prepare the running context for the calls that earlier children made. */
void selprof_warm_up(struct context *context);

#pragma GCC visibility pop

#endif
