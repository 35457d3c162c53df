/* Finding the same function in two builds, although its line, its folder or its file has changed.
 */
#ifndef SELPROF_CLI_DIFF_PAIRING_H
#define SELPROF_CLI_DIFF_PAIRING_H

#include "cli/model/functions.h"

/* Both arrays hold struct function. The result maps one of `later` to its one of `earlier`. */
GHashTable *pairing_find(const GPtrArray *earlier, const GPtrArray *later);

#endif
