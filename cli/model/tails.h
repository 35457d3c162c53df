/* The tails of paths that tell source files apart. */
#ifndef SELPROF_CLI_MODEL_TAILS_H
#define SELPROF_CLI_MODEL_TAILS_H

#include "cli/model/functions.h"

/* Sets every `short_file`, once all catalogs have been added. */
void tails_shorten_files(struct functions *functions);

/* The next longer tail of a path that starts at a folder. Begin with the path's end. */
const char *tails_longer(const char *path, const char *tail);

#endif
