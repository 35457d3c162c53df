/* What happened between two readings of a run. */
#ifndef SELPROF_CLI_TOP_WINDOW_H
#define SELPROF_CLI_TOP_WINDOW_H

#include "cli/model/model.h"

/* Takes the earlier reading from the later, and spoils the earlier. Neither model is finished, and
 * both have used the same clock rate for a profile. */
void window_subtract(struct model *later, struct model *earlier);

#endif
