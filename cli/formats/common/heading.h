/* The line that says what a report, or one part of it, is of. The caller frees each text. */
#ifndef SELPROF_CLI_FORMATS_COMMON_HEADING_H
#define SELPROF_CLI_FORMATS_COMMON_HEADING_H

#include "cli/formats/common/view.h"

/* "prog: 1 process, 4 threads, 2.31 s". It is printable. */
char *heading_of_run(const struct model *model);

/* The same, for a format that has no other place to say which kind of time it shows. */
char *heading_with_time(const struct view *view);

/* "thread 7 (worker) of process 5" */
char *heading_of_group(const struct model *model, const struct aggregate *group);

/* "a, b, c and 2 more" */
char *heading_list(const GPtrArray *names);

#endif
