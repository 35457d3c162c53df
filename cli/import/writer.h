/* Writing a filter as a selection. */
#ifndef SELPROF_CLI_IMPORT_WRITER_H
#define SELPROF_CLI_IMPORT_WRITER_H

#include "cli/import/filter.h"

/* The selection's text; or NULL, if it would be beyond a selection's limits. */
char *writer_write(const Filter *filter, GError **error);

#endif
