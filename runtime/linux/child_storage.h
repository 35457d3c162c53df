/* In a new child: finding where its profile is to lie. That is the entry's profile if it has one,
 * or else a new file, or else a part of the shared one. */
#ifndef SELPROF_RUNTIME_LINUX_CHILD_STORAGE_H
#define SELPROF_RUNTIME_LINUX_CHILD_STORAGE_H

#include "runtime/linux/children.h"
#include "runtime/linux/layout.h"

struct storage_found {
    long file; /* a descriptor, perhaps the kept one; or a negative errno */
    const struct layout *layout;
    bool is_new;
};

#pragma GCC visibility push(hidden)

/* Fills in the entry, and sets selprof_file. The parent's profile stays mapped. */
struct storage_found selprof_find_storage(const struct fork_snapshot *snapshot,
                                          struct child_entry *child);

/* Put it in the parent's place, and close its file. Gives 0 or a negative errno. */
long selprof_map_storage(struct storage_found found);

/* With some to spare, so that the profile still fits when the parent forks from other calls. */
uint32_t selprof_choose_inherited_size(const struct fork_snapshot *snapshot, struct coverage holes);

#pragma GCC visibility pop

#endif
