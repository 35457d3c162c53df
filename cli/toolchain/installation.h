/* Where the files are that came with this command, and those that `selprof setup` has added. */
#ifndef SELPROF_CLI_TOOLCHAIN_INSTALLATION_H
#define SELPROF_CLI_TOOLCHAIN_INSTALLATION_H

#include "cli/toolchain/compiler.h"

#define INSTALLATION_SOURCES "share/selprof/sources.tar.gz"

/* The absolute path, with links resolved; NULL on failure. */
char *installation_resolve(const char *path, GError **error);

/* The absolute path of a file under the command's own prefix; NULL on failure. */
char *installation_path(const char *relative, GError **error);

/* The prefix in the user's home for this compiler and this version's sources; NULL on failure. */
char *installation_user_prefix(const struct compiler *compiler, GError **error);

/* The folder with the compiler's plugin and runtime, under either prefix. NULL on failure, which
 * tells how to build them. */
char *installation_library(const char *command, GError **error);

#endif
