/* Where the files are that came with this command. */
#ifndef SELPROF_CLI_COMMANDS_INSTALLATION_H
#define SELPROF_CLI_COMMANDS_INSTALLATION_H

#include "cli/fault.h"

/* The absolute path, with links resolved; NULL on a fault. */
char *installation_resolve(const char *path, GError **error);

/* The folder with the compiler's plugin and runtime; NULL on a fault. */
char *installation_library(const char *compiler, GError **error);

#endif
