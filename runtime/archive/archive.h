/* An archive: one profile with the summed figures of many ended processes. It is built in private
 * memory, and no process ever counts in it.
 *
 * The profile that is being added is the *source*. Its process may have been less privileged than
 * this one, so nothing in it is trusted, and no record of it is used before it has been checked. */
#ifndef SELPROF_RUNTIME_ARCHIVE_ARCHIVE_H
#define SELPROF_RUNTIME_ARCHIVE_ARCHIVE_H

#include "runtime/archive/records.h"

#pragma GCC visibility push(hidden)

/* Fails if the source is damaged or memory is short. The archive is then fit only to be freed. */
bool selprof_add_to_archive(struct archive *archive, void *profile, uint32_t size);

/* Name the files that the archive replaces, by their selprof_absorbed_key(). */
bool selprof_list_absorbed(struct archive *archive, const uint64_t *keys, uint32_t count);

/* Leaves it empty. */
void selprof_free_archive(struct archive *archive);

#pragma GCC visibility pop

#endif
