/* What happened between two readings of a run. */
#ifndef SELPROF_CLI_LOAD_WINDOW_H
#define SELPROF_CLI_LOAD_WINDOW_H

#include "cli/model/model.h"

/* Subtracts the earlier reading from the later. The earlier can only be freed afterwards. Neither
 * model is finished, and both have used the same clock rate for a profile. */
void window_subtract(struct model *later, struct model *earlier);

/* After that: a function whose standby probes were off throughout is as one that was never on. */
void window_drop_sleepers(struct model *model);

#endif
