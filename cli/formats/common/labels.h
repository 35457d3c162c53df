/* Texts that tell functions, threads and processes from their namesakes. */
#ifndef SELPROF_CLI_FORMATS_COMMON_LABELS_H
#define SELPROF_CLI_FORMATS_COMMON_LABELS_H

#include "cli/model/slowest.h"

/* "one/b.c:7"; empty without a file. It is printable, and the caller frees it. */
char *label_of_location(const struct function *function);

/* Printable names, parallel to the aggregate's rows. One that several functions of the run bear is
 * followed by its location: "twin (one/b.c:7)". */
GPtrArray *labels_of_rows(const struct model *model, const struct aggregate *aggregate);

/* "rank 3 on node7", for a process of a job. It is not yet printable, and the caller frees it. */
char *label_of_rank(const struct model *model, struct process_identity where);

/* Printable: "worker (thread 4242)". The caller frees it. */
char *label_of_group(const struct model *model, const struct aggregate *group);

/* Printable: "key=7, thread 4242 (worker)". The caller frees it. */
char *label_of_slow_call(const struct model *model, const struct function *function,
                         const struct slow_call *call);

#endif
