/* A copy-on-write disk that fills up. There a store into a page that has been written out may need
 * a new block, and raise SIGBUS. The profile then goes on in private memory, and is written to its
 * file at exit. All of this is called with the lock held, or in a new child. */
#ifndef SELPROF_RUNTIME_LINUX_FULL_DISK_H
#define SELPROF_RUNTIME_LINUX_FULL_DISK_H

#include "runtime/linux/file.h"

/* What the runtime stores to in a file, besides its profile. On a full disk such a store is lost.
 */
enum side_mapping { RELATIVES_PROFILE, SHARED_HEADER, SIDE_MAPPINGS };

#pragma GCC visibility push(hidden)

/* Go on in private memory. Fails on other kinds of disk. */
bool selprof_leave_disk(void);

/* A size of 0 ends it. */
void selprof_guard(enum side_mapping which, long address, uint64_t size);

/* Whether a part of that mapping is only a copy by now. */
bool selprof_has_lost_store(enum side_mapping which);

/* At the process's end. */
void selprof_write_back(void);

#pragma GCC visibility pop

#endif
