/* Growing and trimming what a profile lies in, of whichever kind. All of this is called with the
 * lock held. */
#ifndef SELPROF_RUNTIME_LINUX_STORAGE_H
#define SELPROF_RUNTIME_LINUX_STORAGE_H

#include "runtime/linux/file.h"

#pragma GCC visibility push(hidden)

/* Let the profile fill this length, or as much of it as the limits allow. Gives 0 or an error. */
long selprof_grow_storage(uint64_t length);

/* Cut off the unused end of an open file, unless it is shared. Gives whether it did. */
bool selprof_trim(long file, const struct profile *profile, uint64_t length, uint64_t hole_size);

#pragma GCC visibility pop

#endif
