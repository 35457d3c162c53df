/* From another tool's glob on functions to a rule's pattern. Both tools match a whole prototype,
 * where a rule sees the qualified name and, apart from it, the parameter list. */
#ifndef SELPROF_CLI_IMPORT_NAMES_H
#define SELPROF_CLI_IMPORT_NAMES_H

#include "cli/import/translation.h"
#include "selection/parse/foreign.h"

Translation names_translate(const char *glob, enum foreign_tool tool);

#endif
