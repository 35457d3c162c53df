/* The aggregates that --by asks for. A rank and its children are one process there. */
#ifndef SELPROF_CLI_MODEL_GROUPS_H
#define SELPROF_CLI_MODEL_GROUPS_H

#include "cli/model/merge.h"

/* DETAIL_SUMMARY keeps no aggregate for the ranks of a larger job. */
#define GROUPS_MOST_RANKS 16

/* The aggregate for the thread; or, if that is NULL, for the whole process. */
struct aggregate *groups_open(const struct merge *merge, const struct profile_thread *thread);

/* Finishes those that are open, compares them with their cohort, and frees what no format needs. */
void groups_close(struct model *model);

/* The processes or ranks that this one is compared with. */
struct cohort *groups_cohort(const struct model *model, const struct aggregate *group);

#endif
