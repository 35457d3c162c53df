/* Writing rules that each select one function and no other. */
#ifndef SELPROF_CLI_SUGGEST_RULES_H
#define SELPROF_CLI_SUGGEST_RULES_H

#include "cli/model/model.h"

struct rule {
    char *text;         /* NULL if no rule selects the function at all */
    GPtrArray *matches; /* struct function: all that it selects */
};

/* For each of `rows`, a struct rule: the plainest that selects its function alone among
 * `functions`, or else the closest. No rule names a folder that another checkout would lack. */
GPtrArray *rules_for_rows(const struct functions *functions, const GPtrArray *rows);

#endif
