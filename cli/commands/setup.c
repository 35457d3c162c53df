#include <stdio.h>

#include "cli/commands/command.h"
#include "cli/toolchain/installation.h"

static char *compiler_command = "gcc";

static bool has_tools(const struct compiler *compiler, GError **error)
{
    g_autofree char *missing = compiler_missing_headers(compiler);
    if (missing)
        return fail(error, "cannot build a plugin for %s\n%s", compiler->command, missing);
    for (const char *const *tool = (const char *[]){"make", "g++", NULL}; *tool; tool++) {
        g_autofree char *path = g_find_program_in_path(*tool);
        if (!path)
            return fail(error, "building a plugin takes %s, which is not installed", *tool);
    }
    return true;
}

static bool build(const struct compiler *compiler, GError **error)
{
    g_autofree char *script = installation_path("share/selprof/build-plugin", error);
    g_autofree char *sources = script ? installation_path(INSTALLATION_SOURCES, error) : NULL;
    g_autofree char *prefix = sources ? installation_user_prefix(compiler, error) : NULL;
    g_autofree char *c_compiler = prefix ? compiler_for_c(compiler, error) : NULL;
    if (!c_compiler)
        return false;
    fprintf(stderr, "selprof: building the plugin and the runtime for GCC %s (%s)\n",
            compiler->version, compiler->machine);
    int status;
    if (!g_spawn_sync(NULL, (char *[]){script, sources, c_compiler, prefix, NULL}, NULL,
                      G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, error))
        return false;
    return !status || fail(error, "the build for %s failed, as told above", compiler->command);
}

static int setup(char **operands, GError **error)
{
    if (*operands) {
        fail(error, "name the compiler with --cc, as in `selprof setup --cc gcc-14`");
        return STATUS_ERROR;
    }
    g_autofree char *library = installation_library(compiler_command, NULL);
    if (!library) {
        g_autoptr(Compiler) compiler = compiler_identify(compiler_command, error);
        if (compiler && has_tools(compiler, error) && build(compiler, error))
            library = installation_library(compiler_command, error);
    }
    if (!library)
        return STATUS_ERROR;
    printf("The plugin for %s is in %s\n", compiler_command, library);
    return STATUS_SUCCESS;
}

const struct command setup_command = {
    .name = "setup",
    .summary = "Build the plugin and the runtime for a GCC that has none",
    .details = "They go to selprof/ in $XDG_DATA_HOME or ~/.local/share, where `selprof flags`\n"
               "finds them. This takes make, g++ and that GCC's plugin headers.\n\n"
               "Example:\n"
               "  selprof setup --cc arm-none-eabi-gcc\n",
    .options =
        (const GOptionEntry[]){
            {"cc", 0, 0, G_OPTION_ARG_FILENAME, &compiler_command,
             "The GCC to build for (default: gcc)", "COMPILER"},
            {0},
        },
    .run = setup,
};
