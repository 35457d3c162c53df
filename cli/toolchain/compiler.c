#include "cli/toolchain/compiler.h"

#include <stdlib.h>

#include "cli/base/path.h"

#define OLDEST_GCC 11

/* Returns its standard output, or NULL if it fails. *messages gets its standard error if it ran. */
static char *query(const char *command, const char *arguments, char **messages, GError **error)
{
    g_autofree char *line = g_strconcat(command, " ", arguments, NULL);
    g_autofree char *output = NULL;
    g_autofree char *unwanted = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (g_spawn_command_line_sync(line, &output, messages ? messages : &unwanted, &status,
                                  &cause) &&
        g_spawn_check_exit_status(status, &cause))
        return g_strdup(g_strstrip(output));
    fail(error, "`%s` failed: %s; name a GCC with --cc", line, cause->message);
    return NULL;
}

/* The GCC driver behind any wrapper, such as ccache or mpicxx. */
static char *find_driver(const char *command, GError **error)
{
    g_autofree char *messages = NULL;
    g_autofree char *output = query(command, "-v", &messages, error);
    if (!output)
        return NULL;
    g_auto(GStrv) parts = g_regex_split_simple("^COLLECT_GCC=(.*)", messages, G_REGEX_MULTILINE, 0);
    if (g_strv_length(parts) > 1)
        return g_strdup(parts[1]);
    fail(error, "%s is not GCC, and selprof is a plugin for GCC; name one with --cc", command);
    return NULL;
}

struct compiler *compiler_identify(const char *given, GError **error)
{
    /* A program's path is one word, whatever is in it. */
    bool needs_quotes =
        strpbrk(given, " \t\n'\"\\#$`;&|<>()*?[") && g_file_test(given, G_FILE_TEST_IS_EXECUTABLE);
    g_autofree char *command = needs_quotes ? g_shell_quote(given) : g_strdup(given);
    g_autofree char *driver = find_driver(command, error);
    g_autofree char *machine = driver ? query(command, "-dumpmachine", NULL, error) : NULL;
    /* Before GCC 7 the second option gives the full version, and the first is ignored. */
    g_autofree char *version =
        machine ? query(command, "-dumpfullversion -dumpversion", NULL, error) : NULL;
    if (!version)
        return NULL;
    if (strtol(version, NULL, 10) < OLDEST_GCC) {
        fail(error, "%s is GCC %s, and selprof needs GCC %d or later; name one with --cc", command,
             version, OLDEST_GCC);
        return NULL;
    }
    struct compiler compiler = {g_steal_pointer(&command), g_steal_pointer(&driver),
                                g_steal_pointer(&machine), g_steal_pointer(&version)};
    return g_memdup(&compiler, sizeof compiler);
}

void compiler_free(struct compiler *compiler)
{
    g_free(compiler->command);
    g_free(compiler->driver);
    g_free(compiler->machine);
    g_free(compiler->version);
    g_free(compiler);
}

/* Looks for the message that plugin/plugin.cc prints. Any other failure is for the real compilation
 * to report. */
bool compiler_rejects_plugin(const struct compiler *compiler, const char *plugin)
{
    g_autofree char *quoted = g_shell_quote(plugin);
    g_autofree char *trial = g_strconcat("-E -x c /dev/null -fplugin=", quoted,
                                         " -fplugin-arg-selprof-select=/dev/null", NULL);
    g_autofree char *messages = NULL;
    g_autofree char *output = query(compiler->command, trial, &messages, NULL);
    return !output && messages && strstr(messages, "this plugin was built for");
}

char *compiler_missing_headers(const struct compiler *compiler)
{
    g_autofree char *folder = query(compiler->command, "-print-file-name=plugin", NULL, NULL);
    g_autofree char *header = g_build_filename(folder ? folder : "", "include/gcc-plugin.h", NULL);
    if (g_file_test(header, G_FILE_TEST_EXISTS))
        return NULL;
    g_autofree char *support = query(compiler->command, "-print-libgcc-file-name", NULL, NULL);
    bool is_cross = support && strstr(support, "/gcc-cross/");
    return g_strdup_printf("This GCC's plugin headers are missing; on Debian and Ubuntu, install "
                           "gcc-%ld-plugin-dev%s%s",
                           strtol(compiler->version, NULL, 10), is_cross ? "-" : "",
                           is_cross ? compiler->machine : "");
}

static void append_word(GString *line, const char *word)
{
    bool is_path = strchr(word, '/') && g_file_test(word, G_FILE_TEST_EXISTS);
    g_autofree char *whole = is_path ? path_absolute(word) : NULL;
    g_autofree char *quoted = g_shell_quote(whole ? whole : word);
    g_string_append_printf(line, "%s%s", line->len ? " " : "", quoted);
}

char *compiler_for_c(const struct compiler *compiler, GError **error)
{
    const char *driver = compiler->driver;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(compiler->command, NULL, &words, error))
        return NULL;
    g_autoptr(GRegex) other_language =
        g_regex_new("\\b(g\\+\\+|c\\+\\+|gfortran|f95)(?=[^/]*$)", 0, 0, NULL);
    g_autofree char *c_driver = g_regex_replace(other_language, driver, -1, 0, "gcc", 0, error);
    if (!c_driver)
        return NULL;
    GString *line = g_string_new(NULL);
    char **word = words;
    /* Options such as --sysroot hold for every language, while a wrapper is for one. */
    if (!g_str_equal(c_driver, driver)) {
        append_word(line, c_driver);
        while (*word && **word != '-')
            word++;
    }
    for (; *word; word++)
        append_word(line, *word);
    return g_string_free(line, false);
}
