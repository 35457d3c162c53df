/* Reading another tool's file. */
#ifndef SELPROF_CLI_IMPORT_READERS_H
#define SELPROF_CLI_IMPORT_READERS_H

#include "cli/import/filter.h"

/* Finds out whose file this is, and reads it. Returns NULL on failure. */
Filter *readers_read(const char *path, GError **error);

#endif
