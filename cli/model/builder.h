/* Making a model from profiles. */
#ifndef SELPROF_CLI_MODEL_BUILDER_H
#define SELPROF_CLI_MODEL_BUILDER_H

#include "cli/model/model.h"

/* Add any number of profiles, those of one job and of one rank in a row. Then finish the model
 * once before reading it. */
struct model *model_new(const struct request *request);
double model_add(struct model *model, const struct profile *profile); /* gives its length in ns */
void model_finish(struct model *model);
void model_free(struct model *model);

typedef struct model Model; /* g_autoptr() needs a name of one word */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

#endif
