#include "cli/commands/installation.h"

#include <errno.h>
#include <stdlib.h>

/* The compiler may be several words, as in "ccache gcc". */
static char *ask_compiler(const char *compiler, const char *question, GError **error)
{
    g_autofree char *line = g_strconcat(compiler, " ", question, NULL);
    g_autofree char *answer = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (g_spawn_command_line_sync(line, &answer, &complaint, &status, &cause) &&
        g_spawn_check_wait_status(status, &cause))
        return g_strdup(g_strstrip(answer));
    fault(error, "`%s` failed: %s; name a GCC with --cc", line, cause->message);
    return NULL;
}

char *installation_resolve(const char *path, GError **error)
{
    char *resolved = realpath(path, NULL);
    if (!resolved)
        fault(error, "%s: %s", path, g_strerror(errno));
    return resolved;
}

char *installation_library(const char *compiler, GError **error)
{
    g_autofree char *machine = ask_compiler(compiler, "-dumpmachine", error);
    g_autofree char *version = machine ? ask_compiler(compiler, "-dumpfullversion", error) : NULL;
    g_autofree char *self = version ? installation_resolve("/proc/self/exe", error) : NULL;
    if (!self)
        return NULL;
    g_autofree char *relative = g_strdup_printf("../../lib/selprof/%s-%s", machine, version);
    g_autofree char *library = g_canonicalize_filename(relative, self);
    g_autofree char *plugin = g_build_filename(library, "selprof.so", NULL);
    if (g_file_test(plugin, G_FILE_TEST_EXISTS))
        return installation_resolve(library, error);
    g_autofree char *word = strchr(compiler, ' ') ? g_shell_quote(compiler) : g_strdup(compiler);
    fault(error,
          "there is no plugin for %s (%s, GCC %s) at %s\n"
          "Build it in selprof's source folder with: make TARGET_CC=%s",
          compiler, machine, version, plugin, word);
    return NULL;
}
