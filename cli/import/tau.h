/* TAU's selection files: lists of routines and of files, with one entry a line. */
#ifndef SELPROF_CLI_IMPORT_TAU_H
#define SELPROF_CLI_IMPORT_TAU_H

#include "cli/import/filter.h"

/* The text has been through source_clean(), and is cut up in place. */
bool tau_read(Filter *filter, char *text, GError **error);

#endif
