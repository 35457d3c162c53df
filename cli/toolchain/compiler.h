/* Querying a GCC. A compiler's command may be several words, as in "ccache gcc". */
#ifndef SELPROF_CLI_TOOLCHAIN_COMPILER_H
#define SELPROF_CLI_TOOLCHAIN_COMPILER_H

#include "cli/base/failure.h"

struct compiler {
    char *command;
    char *driver; /* the GCC behind any wrapper */
    char *machine;
    char *version;
};

/* Returns NULL if the command fails or is not GCC. */
struct compiler *compiler_identify(const char *given, GError **error);
void compiler_free(struct compiler *compiler);

typedef struct compiler Compiler; /* g_autoptr() needs a name of one word */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compiler, compiler_free)

/* Whether the plugin turns out to be for another build of GCC, as after an upgrade. */
bool compiler_rejects_plugin(const struct compiler *compiler, const char *plugin);

/* NULL if it has its plugin headers; otherwise a sentence on how to get them. */
char *compiler_missing_headers(const struct compiler *compiler);

/* A shell command that runs the same GCC as a C compiler, from any folder. NULL on failure. */
char *compiler_for_c(const struct compiler *compiler, GError **error);

#endif
