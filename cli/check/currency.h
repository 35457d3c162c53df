/* Whether binaries are up to date with a selection. A compiler cache may have served objects from
 * before an edit that could not change them, so the texts need not be the same. */
#ifndef SELPROF_CLI_CHECK_CURRENCY_H
#define SELPROF_CLI_CHECK_CURRENCY_H

#include "cli/check/inventory.h"

/* Whether a rebuild with the selection would change the probes of some function. */
bool currency_needs_rebuild(const struct selection *selection, const struct inventory *inventory);

#endif
