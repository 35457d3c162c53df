/* From a glob on linker symbols to the patterns of rules. A rule's wildcards are tried on symbols
 * only if it starts with _Z, so one glob may take several. */
#ifndef SELPROF_CLI_IMPORT_SYMBOLS_H
#define SELPROF_CLI_IMPORT_SYMBOLS_H

#include "cli/import/translation.h"

/* Appends to an array of Translation. */
void symbols_translate(GArray *translations, const char *glob);

#endif
