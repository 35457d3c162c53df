/* What lets another process tell that this one has ended, whatever it has done to itself since. */
#ifndef SELPROF_RUNTIME_LINUX_IDENTITY_H
#define SELPROF_RUNTIME_LINUX_IDENTITY_H

#include "runtime/linux/system.h"

#pragma GCC visibility push(hidden)

/* The identity's `space` is 0 if the system does not tell it. */
extern struct identity selprof_identity;

/* With the lock held, once the clock has been chosen. */
void selprof_find_identity(void);

/* In a forked child, with the numbers that the kernel gives it and its parent. */
void selprof_inherit_identity(long pid, long parent_pid);

/* Another process counts in this one's profile, whose end can then not be told. */
void selprof_note_unknown_user(void);

/* Whether the numbers that this process gives the kernel mean what they do in its `space`. */
bool selprof_can_tell_ends(void);

/* False where that cannot be told. */
bool selprof_has_ended(struct identity identity);

#pragma GCC visibility pop

#endif
