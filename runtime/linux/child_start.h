/* A forked child's first steps. */
#ifndef SELPROF_RUNTIME_LINUX_CHILD_START_H
#define SELPROF_RUNTIME_LINUX_CHILD_START_H

#include "runtime/linux/children.h"

#pragma GCC visibility push(hidden)

/* Put its own profile in place of the parent's. Gives whether it needs the sampler. */
bool selprof_start_child_profile(const struct fork_snapshot *snapshot, struct entry_offer offer);

/* The child is left with its parent's profile. Records of its own would collide with the parent's.
 */
void selprof_give_up_child_profile(void);

#pragma GCC visibility pop

#endif
