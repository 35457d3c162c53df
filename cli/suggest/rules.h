/* Writing rules that each select one function and no other. */
#ifndef SELPROF_CLI_SUGGEST_RULES_H
#define SELPROF_CLI_SUGGEST_RULES_H

#include "cli/model/model.h"

/* For each of `rows`, the plainest rule that selects its function alone among `functions`. Where
 * rules cannot tell it from another, the closest; NULL where none selects it at all. */
GPtrArray *rules_for_rows(const struct functions *functions, const GPtrArray *rows);

#endif
