/* From a command's PATH operands to a finished model. */
#ifndef SELPROF_CLI_LOAD_LOAD_H
#define SELPROF_CLI_LOAD_LOAD_H

#include "cli/base/failure.h"
#include "cli/model/builder.h"
#include "cli/model/query.h"

/* Each path is a profile or a folder of them; with none, the newest run is used. Only one file is
 * in memory at a time. Returns NULL on failure. */
struct model *load_model(char **paths, const struct request *request, GError **error);

struct load_filter {
    GHashTable *skipped;                                  /* the paths of profiles to pass over */
    bool (*accepts)(struct profile *profile, void *data); /* may also change the profile */
    void *data;
};

/* As load_model(), but without model_finish(). With a filter, the model awaits a window. */
struct model *load_unfinished(char **paths, const struct request *request,
                              const struct load_filter *filter, GError **error);

#endif
