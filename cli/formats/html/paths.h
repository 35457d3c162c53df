/* The call paths of the page's flame graphs. */
#ifndef SELPROF_CLI_FORMATS_HTML_PATHS_H
#define SELPROF_CLI_FORMATS_HTML_PATHS_H

#include "cli/formats/html/writer.h"

void paths_write(struct writer *writer, const struct aggregate *aggregate);

#endif
