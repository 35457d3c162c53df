/* Unique path suffixes: the shortest end of a source file's path that no other file shares. */
#ifndef SELPROF_CLI_MODEL_PATH_SUFFIX_H
#define SELPROF_CLI_MODEL_PATH_SUFFIX_H

#include "cli/model/functions.h"

/* Sets every `short_file`, once all catalogs have been added. */
void path_suffix_assign_all(struct functions *functions);

/* Extends a suffix of the path by one folder. Begin with the empty suffix at the path's end. */
const char *path_suffix_longer(const char *path, const char *suffix);

#endif
