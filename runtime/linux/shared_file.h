/* A shared file. A process that cannot make files shares its own with its descendants, through the
 * kept descriptor. Each profile takes extents from the file's end as it grows. All of this is
 * called with the lock held, or in a new child. Errors are negative errnos. */
#ifndef SELPROF_RUNTIME_LINUX_SHARED_FILE_H
#define SELPROF_RUNTIME_LINUX_SHARED_FILE_H

#include "runtime/linux/file.h"

#pragma GCC visibility push(hidden)

/* Before a fork. The file can never be shortened again, as a child may be about to use it. */
void selprof_share_file(void);

/* In a child that has a file of its own. */
void selprof_leave_shared_file(void);

/* Give the profile, which is mapped for that length already, extents up to it. */
long selprof_extend_to(uint64_t length);

/* In bytes, by all of its profiles. */
uint64_t selprof_taken_size(void);

/* Lengthen the file, so that extents of this size can later be taken without that. */
void selprof_reserve_extents(uint64_t size);

/* Find space for a new profile of this length, and move its layout there. */
long selprof_embed(struct layout *layout, uint64_t length);

/* Read the layout of the profile at this position. */
long selprof_read_embedded_layout(struct layout *layout, uint32_t position);

/* This process's profile is new and embedded, and is now whole. Fails on a full disk. */
bool selprof_link_embedded(void);

#pragma GCC visibility pop

#endif
