/* The grammars of the other tools. */
#ifndef SELPROF_CLI_IMPORT_READERS_H
#define SELPROF_CLI_IMPORT_READERS_H

#include "cli/import/filter.h"

/* Finds out whose file this is, and reads it. Returns NULL on failure. */
Filter *readers_read(const char *path, GError **error);

/* Both get text that source_clean() has been over, and cut it up. */
bool scorep_read(Filter *filter, char *text, GError **error);
bool tau_read(Filter *filter, char *text, GError **error);

#endif
