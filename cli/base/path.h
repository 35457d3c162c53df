/* Paths and files. The caller frees every `char *`. */
#ifndef SELPROF_CLI_BASE_PATH_H
#define SELPROF_CLI_BASE_PATH_H

#include <stdbool.h>
#include <sys/types.h>

/* Puts the current folder before a relative path. Links stay as they are. */
char *path_absolute(const char *path);

/* `relative`, within the folder that is `levels` above a path whose links are resolved. */
char *path_beside(const char *resolved, unsigned levels, const char *relative);

/* Writes a new file and renames it to `path`, so that a failure leaves the old one intact. Sets
 * errno on failure. */
bool path_replace_file(const char *path, const char *bytes, size_t size, mode_t mode);

#endif
