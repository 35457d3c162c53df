#include "cli/toolchain/installation.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/base/path.h"

#define DIGEST_DIGITS 8

char *installation_resolve(const char *path, GError **error)
{
    char *resolved = realpath(path, NULL);
    if (!resolved)
        fail(error, "%s: %s", path, g_strerror(errno));
    return resolved;
}

char *installation_path(const char *relative, GError **error)
{
    g_autofree char *self = installation_resolve("/proc/self/exe", error);
    return self ? path_beside(self, 2, relative) : NULL;
}

/* Not in the cache, which may be emptied while programs still load their runtime from it. */
char *installation_user_prefix(const struct compiler *compiler, GError **error)
{
    g_autofree char *path = installation_path(INSTALLATION_SOURCES, error);
    g_autoptr(GMappedFile) sources = path ? g_mapped_file_new(path, false, error) : NULL;
    if (!sources)
        return NULL;
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(sources);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes);
    g_autofree char *prefix =
        g_strdup_printf("%s/selprof/%s-%s-%.*s", g_get_user_data_dir(), compiler->machine,
                        compiler->version, DIGEST_DIGITS, digest);
    return path_absolute(prefix);
}

/* NULL unless the prefix has a plugin that works with the compiler. */
static char *library_under(const char *prefix, const struct compiler *compiler)
{
    g_autofree char *library =
        g_strdup_printf("%s/lib/selprof/%s-%s", prefix, compiler->machine, compiler->version);
    g_autofree char *plugin = g_build_filename(library, "selprof.so", NULL);
    if (!g_file_test(plugin, G_FILE_TEST_EXISTS) || compiler_rejects_plugin(compiler, plugin))
        return NULL;
    return realpath(library, NULL);
}

static char *shell_word(const char *text)
{
    return g_regex_match_simple("^[-\\w/.+]+\\z", text, 0, 0) ? g_strdup(text)
                                                              : g_shell_quote(text);
}

/* How the user's shell reaches this very command. */
static char *own_name(void)
{
    g_autofree char *self = realpath("/proc/self/exe", NULL);
    g_autofree char *on_path = g_find_program_in_path("selprof");
    g_autofree char *found = on_path ? realpath(on_path, NULL) : NULL;
    return shell_word(self && g_strcmp0(self, found) ? self : "selprof");
}

static void tell_how_to_build(const struct compiler *compiler, GError **error)
{
    g_autofree char *missing = compiler_missing_headers(compiler);
    g_autofree char *selprof = own_name();
    g_autofree char *word = shell_word(compiler->command);
    fail(error, "there is no plugin for %s (%s, GCC %s)\n%s%s it with: %s setup --cc %s",
         compiler->command, compiler->machine, compiler->version, missing ? missing : "",
         missing ? "\nThen build" : "Build", selprof, word);
}

char *installation_library(const char *command, GError **error)
{
    g_autoptr(Compiler) compiler = compiler_identify(command, error);
    g_autofree char *prefix = compiler ? installation_path("", error) : NULL;
    if (!prefix)
        return NULL;
    char *library = library_under(prefix, compiler);
    if (library)
        return library;
    g_autofree char *user_prefix = installation_user_prefix(compiler, error);
    if (!user_prefix)
        return NULL;
    library = library_under(user_prefix, compiler);
    if (!library)
        tell_how_to_build(compiler, error);
    return library;
}
