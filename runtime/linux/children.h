/* The profiles of forked children. A parent lists them in its own, so that a new child can reuse
 * that of one that has ended, and a run's size follows the processes that are alive at once. */
#ifndef SELPROF_RUNTIME_LINUX_CHILDREN_H
#define SELPROF_RUNTIME_LINUX_CHILDREN_H

#include "runtime/hosted/snapshot.h"

/* The first children keep their profiles to themselves, up to either of these. */
enum { CHILDREN_BEFORE_REUSE = 64, SIZE_BEFORE_REUSE = 8 << 20 };

enum { NO_SUCH_PID = INT32_MAX };

/* The parent does not learn the child's number, nor whether the fork worked. So it offers an entry,
 * and may withdraw an offer that stays open. The child takes it as starting, and may write to the
 * entry until it has started. Each state is added to the time of the offer, or to a process number.
 */
#define ENTRY_OFFERED (UINT64_C(1) << 63)
#define ENTRY_STARTING (UINT64_C(1) << 62)

struct entry_offer {
    selprof_offset entry; /* 0 for none */
    uint64_t state;
};

struct child_entry {
    uint64_t state; /* once the child has started, only its number */
    selprof_offset older;
    uint32_t inherited_size; /* 0 if the entry has no profile */
    selprof_offset modules;
    uint32_t position; /* of an embedded profile; 0 for a file of its own */
    uint32_t misfits;
    struct coverage holes;
    struct coverage needed; /* by the children that this entry's profiles were made for */
    uint64_t inode;
    uint64_t fingerprint; /* of the latest fork snapshot whose records the profile has */
    char name[sizeof selprof_profile->program + 64];
};

#pragma GCC visibility push(hidden)

/* In the parent, with the lock held. */
struct entry_offer selprof_offer_child_entry(const struct fork_snapshot *snapshot);

/* Nothing will use the entry's profile again. Gives the length that its file keeps. */
uint32_t selprof_retire(struct child_entry *child);

/* With the lock held, at exit: trim the files of ended children, and remove the unused ones. A
 * child that reuses this profile may reuse the others. */
void selprof_tidy_children(void);

#pragma GCC visibility pop

#endif
