/* The fork snapshot: the profile that a forked child starts with. */
#ifndef SELPROF_RUNTIME_HOSTED_SNAPSHOT_H
#define SELPROF_RUNTIME_HOSTED_SNAPSHOT_H

#include "runtime/hosted/os.h"

#define SNAPSHOT_PAGE 4096

struct fork_snapshot {
    char *image;          /* zeroed, and as large as the profile */
    bool *pages;          /* one for each SNAPSHOT_PAGE of it: whether it holds a record */
    bool may_be_in_probe; /* the fork may come from a signal handler */
    bool needs_sampler;   /* an unclocked call is open */
};

/* With the lock held, before the fork. Probes keep addresses in registers, so each record that
 * an open call needs stays at its offset, emptied of the parent's counts and times. */
__attribute__((visibility("hidden"))) void
selprof_take_fork_snapshot(struct fork_snapshot *snapshot);

#endif
