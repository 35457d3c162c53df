/* The commands. A new one is a file in this folder and a row in main.c. */
#ifndef SELPROF_CLI_COMMANDS_COMMAND_H
#define SELPROF_CLI_COMMANDS_COMMAND_H

#include "cli/base/failure.h"
#include "selection/selection.h"

enum status { STATUS_SUCCESS, STATUS_FINDING, STATUS_ERROR };

struct command {
    const char *name;
    const char *operands;
    const char *summary;
    const char *details; /* ends with an example */
    const GOptionEntry *options;
    const struct format *const *formats; /* the choices of its --format, if it has one */
    bool wraps_command;                  /* options end at the first operand */

    /* Gets the operands, and returns the exit status. main() prints *error if that is set. */
    int (*run)(char **operands, GError **error);
};

extern const struct command flags_command, check_command, run_command, report_command, diff_command,
    top_command, select_command, reset_command, suggest_command, import_command, setup_command,
    switches_command;

/* The index of `word` among `choices`, which end with NULL; or -1, with an error that lists them.
 */
int command_choose(const char *what, const char *word, const char *const *choices, GError **error);

/* selection_read() and selection_parse(), with a GError. */
struct selection *command_read_selection(const char *path, GError **error);
struct selection *command_parse_selection(const char *path, const char *text, GError **error);

typedef struct selection Selection; /* g_autoptr() needs a name of one word */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* Prints the message on standard error, safely. Its lines may be several. */
void command_complain(const GError *error);

#endif
