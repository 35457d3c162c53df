/* Names for viewers that tell functions, threads and processes apart by name alone. */
#ifndef SELPROF_CLI_FORMATS_COMMON_NAMES_H
#define SELPROF_CLI_FORMATS_COMMON_NAMES_H

#include "cli/model/model.h"

/* Printable names, parallel to the scope's rows. One that several functions of the run bear is
 * followed by its place: "twin (one/b.c:7)". */
GPtrArray *names_of_rows(const struct model *model, const struct scope *scope);

/* "rank 3 on node7", for a process of a job. It is not yet printable, and the caller frees it. */
char *names_of_rank(const struct model *model, struct whereabouts where);

/* Printable: "worker (thread 4242)". The caller frees it. */
char *names_of_group(const struct model *model, const struct scope *group);

#endif
