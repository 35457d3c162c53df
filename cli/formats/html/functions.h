/* What the page knows of each function, whichever thread it shows: its names, its rule, its source
 * and its slowest calls. */
#ifndef SELPROF_CLI_FORMATS_HTML_FUNCTIONS_H
#define SELPROF_CLI_FORMATS_HTML_FUNCTIONS_H

#include "cli/formats/html/writer.h"

/* All that have a number by now, so this comes last. */
void functions_write(struct writer *writer);

#endif
