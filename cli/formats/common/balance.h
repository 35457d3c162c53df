/* The spread of each function among ranks or processes, for people and for programs. */
#ifndef SELPROF_CLI_FORMATS_COMMON_BALANCE_H
#define SELPROF_CLI_FORMATS_COMMON_BALANCE_H

#include "cli/formats/common/fields.h"
#include "cli/formats/common/page.h"
#include "cli/model/job.h"

/* A table for each team of several members. */
void balance_write_tables(struct page *page);

/* By enum spread_figure. */
extern const char *const balance_keys[SPREAD_FIGURES];

/* Under each of those keys, an object with no nested values; or null, for a figure that was not
 * measured or where team_spread() has none. */
json_t *balance_fields(const struct team *team, const struct function *function);

#endif
