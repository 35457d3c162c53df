/* From another tool's glob on files to a rule's. */
#ifndef SELPROF_CLI_IMPORT_FILES_H
#define SELPROF_CLI_IMPORT_FILES_H

#include "cli/import/translation.h"
#include "selection/parse/foreign.h"

Translation files_translate(const char *glob, enum foreign_tool tool);

#endif
