/* Finding runs, and the profiles in them. */
#ifndef SELPROF_CLI_READ_FOLDER_H
#define SELPROF_CLI_READ_FOLDER_H

#include "cli/base/failure.h"

/* The paths of the profiles directly in a folder, in natural order. NULL on failure. */
GPtrArray *folder_profiles(const char *folder, GError **error);

/* Leave out the files that are in one of the archives too, as after a kill while archiving. */
void folder_drop_absorbed(GPtrArray *paths);

/* Until the result is freed, no process archives the files of these runs. A path is a run's folder
 * or a file in it. */
GArray *folder_hold(char *const *paths);

/* The folders that hold profiles, among this one and its direct children. */
GPtrArray *folder_runs(const char *folder);

/* The one of folder_runs() whose run began last; NULL if there is none. */
char *folder_newest_run(const char *folder);

/* Sorts profiles by job (oldest first), rank and start time. Those outside any job stay in front,
 * in their given order. */
void folder_order_by_rank(GPtrArray *paths);

#endif
