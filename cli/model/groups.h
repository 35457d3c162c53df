/* The scopes that --by asks for. A rank and its children are one process there. */
#ifndef SELPROF_CLI_MODEL_GROUPS_H
#define SELPROF_CLI_MODEL_GROUPS_H

#include "cli/model/merge.h"

/* DETAIL_SUMMARY keeps no scope for the ranks of a larger job. */
#define GROUPS_MOST_RANKS 16

/* The scope for the thread; or, if that is NULL, for the whole process. */
struct scope *groups_open(const struct merge *merge, const struct profile_thread *thread);

/* Finishes those that are open, compares them with their team, and frees what no format needs. */
void groups_close(struct model *model);

/* Whom a process or rank is compared with. */
struct team *groups_team(const struct model *model, const struct scope *group);

#endif
