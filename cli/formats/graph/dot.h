/* The call graph in Graphviz's language. */
#ifndef SELPROF_CLI_FORMATS_GRAPH_DOT_H
#define SELPROF_CLI_FORMATS_GRAPH_DOT_H

#include "cli/formats/common/format.h"

extern const struct format dot_format;

#endif
