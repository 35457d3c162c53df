/* The rules that matched no function of a run. */
#ifndef SELPROF_CLI_MODEL_UNMATCHED_H
#define SELPROF_CLI_MODEL_UNMATCHED_H

#include "cli/model/model.h"

/* Leaves out `!` rules: what they exclude is not recorded, so they cannot be judged. */
void unmatched_find(struct model *model);

#endif
