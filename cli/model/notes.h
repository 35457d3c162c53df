/* What a reader must be told about a run as a whole, in whichever format. */
#ifndef SELPROF_CLI_MODEL_NOTES_H
#define SELPROF_CLI_MODEL_NOTES_H

#include "cli/model/model.h"

void notes_write(struct model *model);

#endif
