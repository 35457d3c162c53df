/* Score-P's filter files: blocks of INCLUDE and EXCLUDE rules, made of fnmatch() patterns. */
#ifndef SELPROF_CLI_IMPORT_SCOREP_H
#define SELPROF_CLI_IMPORT_SCOREP_H

#include "cli/import/filter.h"

/* The text has been through source_clean(), and is cut up in place. */
bool scorep_read(Filter *filter, char *text, GError **error);

#endif
