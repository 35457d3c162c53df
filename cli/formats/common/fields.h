/* The named fields of the formats for programs, so that they all agree. */
#ifndef SELPROF_CLI_FORMATS_COMMON_FIELDS_H
#define SELPROF_CLI_FORMATS_COMMON_FIELDS_H

#include <jansson.h>

#include "cli/model/job.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

json_t *fields_text(const char *bytes);
json_t *fields_texts(const GPtrArray *all);

/* Whole nanoseconds, or null for NAN. */
json_t *fields_time(double ns);

/* Their numbers; null outside a job. */
json_t *fields_job(const struct job *job);
json_t *fields_rank(struct process_identity where);

/* Objects with no nested values. The first tells a thread or process from the others. */
json_t *fields_of_group(const struct aggregate *group, enum grouping grouping);
json_t *fields_of_row(const struct row *row);
json_t *fields_of_value(const struct row *value); /* a row of values_rows() */
json_t *fields_of_team(const struct team *team);

/* By enum spread_figure. */
extern const char *const fields_spread_keys[SPREAD_FIGURES];

/* Under each of those keys, an object with no nested values; or null, for a figure that was not
 * measured or where cohort_spread() has none. */
json_t *fields_of_spread(const struct cohort *cohort, const struct function *function);

#endif
