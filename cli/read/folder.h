/* Finding runs, and the profiles in them. */
#ifndef SELPROF_CLI_READ_FOLDER_H
#define SELPROF_CLI_READ_FOLDER_H

#include "cli/base/fault.h"

/* The paths of the profiles directly in a folder, in natural order. NULL on a fault. */
GPtrArray *folder_profiles(const char *folder, GError **error);

/* Of this folder and those directly in it, the ones that hold profiles. */
GPtrArray *folder_runs(const char *folder);

/* Of those, the one whose run began last; NULL if there is none. */
char *folder_newest_run(const char *folder);

/* Puts profiles outside any job first, as they were; then each job's by rank, oldest first. */
void folder_order_by_rank(GPtrArray *paths);

#endif
