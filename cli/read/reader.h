/* Opening a profile of either kind: a process's or firmware's. */
#ifndef SELPROF_CLI_READ_READER_H
#define SELPROF_CLI_READ_READER_H

#include "cli/read/profile.h"

/* Returns NULL on failure. If the process had not yet written the header, also sets *blank. */
struct profile *profile_read(const char *path, bool *blank, GError **error);

/* The next profile in the same file. NULL after the last one, and on failure. */
struct profile *profile_read_next(const struct profile *previous, GError **error);

/* Whether it is of forked children that made no call and never reached exit(), as before an exec.
 */
bool profile_is_unused(const struct profile *profile);

/* Reads only the header. It is all zero if the file is not a profile. */
struct selprof_header profile_peek(const char *path);

/* If the file is an archive, add the selprof_absorbed_key() of each file that it stands for. */
void profile_list_absorbed(const char *path, GHashTable *keys);

#endif
