/* Finds the command, parses its options and reports its error. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>

#include "cli/commands/command.h"
#include "cli/commands/options.h"

static const struct command *const commands[] = {
    &flags_command,    &check_command,   &run_command,    &report_command,
    &diff_command,     &top_command,     &select_command, &reset_command,
    &switches_command, &suggest_command, &import_command, &setup_command,
};

static void print_usage(FILE *out)
{
    fputs("Usage: selprof COMMAND [OPTION...] [OPERAND...]\n\n"
          "Count and time the functions that you choose, in programs compiled by GCC.\n\n"
          "Commands:\n",
          out);
    for (unsigned index = 0; index < G_N_ELEMENTS(commands); index++)
        fprintf(out, "  %-9s%s\n", commands[index]->name, commands[index]->summary);
    fputs("\nExample:\n"
          "  echo '* standby' > all.sel\n"
          "  gcc -O2 $(selprof flags all.sel) prog.c -o prog\n"
          "  selprof run --survey ./prog\n"
          "  echo 'parse_*' > hot.sel\n"
          "  selprof run --select hot.sel ./prog\n\n"
          "`selprof COMMAND --help` tells more, and `selprof --version` gives the version.\n"
          "The status is 0 for success, 1 for a finding and 2 for an error.\n",
          out);
}

static const struct command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (unsigned index = 0; index < G_N_ELEMENTS(commands); index++)
        names[index] = commands[index]->name;
    int index = command_choose("command", name, names, error);
    return index < 0 ? NULL : commands[index];
}

/* The context keeps the pointer `format_help`. */
static void add_options(GOptionContext *context, const struct command *command,
                        const char *format_help)
{
    g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
    for (const GOptionEntry *option = command->options; option && option->long_name; option++) {
        GOptionEntry entry = *option;
        if (g_str_equal(entry.long_name, "format"))
            entry.description = format_help;
        g_array_append_val(entries, entry);
    }
    g_option_context_add_main_entries(context, (GOptionEntry *)entries->data, NULL);
}

/* `arguments` begins with the command's name. */
static int run(char **arguments, GError **error)
{
    const struct command *command = find_command(arguments[0], error);
    if (!command)
        return STATUS_ERROR;
    g_autofree char *program = g_strconcat("selprof ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    g_option_context_set_strict_posix(context, command->wraps_command);
    g_autofree char *format_help = command->formats ? options_format_help(command->formats) : NULL;
    add_options(context, command, format_help);

    g_auto(GStrv) operands = g_strdupv(arguments);
    g_autoptr(GError) misuse = NULL;
    if (!g_option_context_parse_strv(context, &operands, &misuse)) {
        fail(error, "%s; see `%s --help`", misuse->message, program);
        return STATUS_ERROR;
    }
    /* GLib keeps the "--" if a later operand starts with a dash. */
    return command->run(operands + (g_strcmp0(operands[1], "--") ? 1 : 2), error);
}

int main(int argc, char **argv)
{
    /* Only the character set, for GLib's help and messages: numbers keep their point. */
    setlocale(LC_CTYPE, "");
    g_autoptr(GError) error = NULL;
    int status = STATUS_SUCCESS;
    if (argc < 2) {
        print_usage(stderr);
        status = STATUS_ERROR;
    } else if (g_str_equal(argv[1], "--version")) {
        puts("selprof " SELPROF_VERSION);
    } else if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        if (argc > 2)
            status = run((char *[]){argv[2], "--help", NULL}, &error);
        else
            print_usage(stdout);
    } else {
        status = run(argv + 1, &error);
    }

    if (!error && (fflush(stdout) || ferror(stdout))) {
        fail(&error, "cannot write to standard output: %s", g_strerror(errno));
        status = STATUS_ERROR;
    }
    if (error)
        command_complain(error);
    return status;
}
