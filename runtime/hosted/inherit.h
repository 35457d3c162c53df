/* The profile that a forked child starts with. */
#ifndef SELPROF_RUNTIME_HOSTED_INHERIT_H
#define SELPROF_RUNTIME_HOSTED_INHERIT_H

#include "runtime/hosted/os.h"

#define INHERITED_PAGE 4096

struct inheritance {
    char *image;          /* zeroed, and as large as the profile */
    bool *pages;          /* one for each INHERITED_PAGE of it: whether it holds a record */
    bool may_be_in_probe; /* the fork may come from a signal handler */
    bool needs_sampler;   /* an unclocked call is open */
};

/* With the lock held, before the fork. Probes keep addresses in registers, so each record that
 * an open call needs stays at its offset, emptied of the parent's counts and times. */
__attribute__((visibility("hidden"))) void selprof_bequeath(struct inheritance *heir);

#endif
