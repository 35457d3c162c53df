/* From a command's PATH operands to a finished model. */
#ifndef SELPROF_CLI_LOAD_LOAD_H
#define SELPROF_CLI_LOAD_LOAD_H

#include "cli/base/failure.h"
#include "cli/model/builder.h"
#include "cli/model/query.h"

/* Each path is a profile or a folder of them; with none, the newest run is used. Only one file is
 * in memory at a time. Returns NULL on failure. */
struct model *load_model(char **paths, enum grouping grouping, enum detail detail, GError **error);

/* The same, where the groups keep only the rows that a query wants, unless that is NULL. */
struct model *load_for_query(char **paths, enum grouping grouping, enum detail detail,
                             const struct query *kept_rows, GError **error);

struct load_filter {
    GHashTable *skipped;                                  /* the paths of profiles to pass over */
    bool (*accepts)(struct profile *profile, void *data); /* may also change the profile */
    void *data;
};

/* As load_model(), but without model_finish(). */
struct model *load_unfinished(char **paths, enum grouping grouping, enum detail detail,
                              const struct load_filter *filter, GError **error);

#endif
