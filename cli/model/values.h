/* The rows for the values of a function's `by=`. Each has a stand-in for a function, whose name is
 * the value. Their times are wall times. */
#ifndef SELPROF_CLI_MODEL_VALUES_H
#define SELPROF_CLI_MODEL_VALUES_H

#include "cli/model/query.h"

/* As a report shows it, but not yet printable. The caller frees it. */
char *values_spell(const struct function *function, const struct profile_value *value);

void values_add(struct row *owner, const struct profile_value *value, double ns_per_tick);

/* Calls whose value was not recorded. */
void values_add_unknown(struct row *owner, uint64_t calls);

/* The owner's row for the same value as another function's row; or NULL. */
struct row *values_find(const struct row *owner, const struct row *value);

/* The owner has been finished. */
void values_finish(struct row *owner);

/* Those with calls or time, in the query's order. */
GPtrArray *values_rows(const struct row *owner, const struct query *query);

/* The value itself; the function's name differs for an empty string. */
const char *values_text(const struct row *value);

#endif
