#include "cli/commands/command.h"
#include "cli/read/baseline.h"
#include "cli/standby/processes.h"

static void reset_profile(const struct profile *profile, void *data, GError **error)
{
    (void)data;
    baseline_write(profile, error);
}

static int reset(char **operands, GError **error)
{
    if (!*operands)
        fail(error, "name a process or a run, as in `selprof reset 4711`");
    for (; *operands && !*error; operands++)
        processes_visit(*operands, reset_profile, NULL, error);
    return *error ? STATUS_ERROR : STATUS_SUCCESS;
}

const struct command reset_command = {
    .name = "reset",
    .operands = "PID|RUN...",
    .summary = "Make later reports of running processes start from now",
    .details = "It leaves a copy of each profile beside it, as *" SELPROF_BASELINE_SUFFIX
               ", and reports subtract\n"
               "that. Delete the copies to see the whole run again. A PID stands for that process\n"
               "and its descendants.\n\n"
               "Example:\n"
               "  selprof reset $(pidof server)\n",
    .run = reset,
};
