/* A copy-on-write disk that fills up. There a store into a page that has been written out may need
 * a new block, and raise SIGBUS. The profile then goes on in private memory, and is written to its
 * file at exit. All of this is called with the lock held, or in a new child. */
#ifndef SELPROF_RUNTIME_LINUX_FULL_DISK_H
#define SELPROF_RUNTIME_LINUX_FULL_DISK_H

#include "runtime/linux/file.h"

/* What the runtime stores to in a file, besides its profile. On a full disk such a store is lost.
 */
enum side_mapping { RELATIVES_PROFILE, RESERVED_HEADER, SIDE_MAPPINGS };

#pragma GCC visibility push(hidden)

/* A size of 0 ends it. */
void selprof_guard(enum side_mapping which, long address, uint64_t size);

/* At the process's end. Without a descriptor, which is 0, it goes by the path. */
void selprof_write_back(long kept_descriptor);

#pragma GCC visibility pop

#endif
