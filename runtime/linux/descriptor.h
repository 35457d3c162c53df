/* The one descriptor that the runtime may keep: that of the profile's file, in a process that can
 * no longer open it. Children inherit it. Changes to it need the lock. */
#ifndef SELPROF_RUNTIME_LINUX_DESCRIPTOR_H
#define SELPROF_RUNTIME_LINUX_DESCRIPTOR_H

#include "runtime/linux/system.h"

#pragma GCC visibility push(hidden)

/* Its number, or 0. The program may have closed it unseen, so a use goes through the next. */
extern int selprof_kept_number;

/* The descriptor if it is still that of the profile's file; or 0. */
long selprof_kept_descriptor(void);

/* Open the file by its path, and keep the descriptor. */
void selprof_keep_descriptor(void);
void selprof_close_kept_descriptor(void);

/* Give it another number, as the program wants this one. */
void selprof_move_kept_descriptor(void);

/* This process's file, by the kept descriptor or else by its path; or a negative errno. */
long selprof_open_own_file(uint64_t *length);
void selprof_close_own_file(long file);

/* Make the file, which has at least `known` bytes, at least `wanted` bytes long. This never
 * shortens it, so processes may do it at the same time. Gives 0 or a negative errno. */
long selprof_lengthen_kept_file(uint64_t known, uint64_t wanted);
bool selprof_could_lengthen_under(const struct filter *filter);

#pragma GCC visibility pop

#endif
