/* The processes and profiles that the operands of `select` and `reset` stand for. An operand is
 * a process's number, which stands for its descendants too; a run's folder; or a profile. */
#ifndef SELPROF_CLI_STANDBY_PROCESSES_H
#define SELPROF_CLI_STANDBY_PROCESSES_H

#include "cli/read/profile.h"

/* The paths of the profiles that a process with probes and its descendants write; or NULL. Adds
 * each one's process to `writers`, an array of uint32_t, unless that is NULL. */
GPtrArray *processes_profiles(uint32_t pid, GArray *writers, GError **error);

/* Reads each of its profiles, until one fails. A process whose probes sleep has none. */
typedef void profile_visitor(const struct profile *profile, void *data, GError **error);
bool processes_visit(const char *operand, profile_visitor *visit, void *data, GError **error);

/* Adds the process that it names to an array of uint32_t, or those of a run that can be switched.
 */
bool processes_find(const char *operand, GArray *pids, GError **error);

/* The descendants to switch with those of the operands that are numbers of processes with standby
 * probes, as an array of uint32_t. It leaves out those in `known`. */
GArray *processes_descendants(char **operands, guint count, const GArray *known);

/* Whether an array of uint32_t has the process. */
bool processes_include(const GArray *pids, uint32_t pid);

#endif
