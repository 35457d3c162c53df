/* A file that only declares a function cannot know whether its body has probes, so `calls` may
 * put more around it. The body's see every call, and the others are then left out. */
#ifndef SELPROF_CLI_MODEL_DOUBLES_H
#define SELPROF_CLI_MODEL_DOUBLES_H

#include "cli/model/functions.h"

/* Sets `doubled` for the callees of one process, whose catalogs have been added. */
void doubles_find(struct functions *functions, const GPtrArray *catalogs);

#endif
