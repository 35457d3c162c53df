#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "abi/channel.h"
#include "cli/base/path.h"
#include "cli/commands/command.h"
#include "cli/commands/options.h"
#include "cli/commands/output.h"
#include "cli/formats/formats.h"
#include "cli/load/load.h"
#include "cli/standby/advice.h"
#include "cli/toolchain/installation.h"

#define ROWS_SHOWN 15

/* As the shell has them. */
#define STATUS_NOT_EXECUTABLE 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNALLED 128

/* In the run's folder: the file may be a pipe, or change while the command runs. */
#define SELECTION_COPY "selection.sel"

static char *named_folder, *selection_path, *budget_text;
static char *cited_path; /* by which reports know the selection */
static gboolean surveys;
static volatile pid_t child;

/* Another host may have the same time and process number, so a name is ours only if mkdir() makes
 * the folder. */
static char *default_folder(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *stamp = g_date_time_format(now, "%Y%m%d-%H%M%S");
    g_autofree char *prefix =
        g_strdup_printf(SELPROF_DEFAULT_FOLDER "/%s-%d", stamp, (int)getpid());
    char *folder = g_strdup(prefix);
    mkdir(SELPROF_DEFAULT_FOLDER, 0777);
    for (unsigned number = 2; mkdir(folder, 0777) && errno == EEXIST; number++) {
        g_free(folder);
        folder = g_strdup_printf("%s.%u", prefix, number);
    }
    return folder;
}

static bool make_empty_folder(const char *folder, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) || access(folder, W_OK))
        return fail(error, "cannot make %s a folder to write in: %s; name another with -o", folder,
                    g_strerror(errno));
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (entries && g_dir_read_name(entries))
        return fail(error, "%s is not empty, and runs must not mix; name a new folder with -o",
                    folder);
    return entries;
}

static void forward(int number)
{
    if (child)
        kill(child, number);
}

/* Signals from the terminal reach the command too, so they are ignored here. Others reach only this
 * process, and are forwarded. */
static void outlive_signals(void)
{
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, forward);
    signal(SIGHUP, forward);
}

/* Returns the wait status, or -1. GLib's spawning would reset the command's signals. */
static int execute(char **command)
{
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL); /* if ignored, there would be no status */
    pid_t pid = fork();
    if (!pid) {
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &mask, NULL);
        execvp(command[0], command);
        int cause = errno;
        GError *error = NULL;
        bool lies_here = cause == ENOENT && !strchr(command[0], '/') && !access(command[0], X_OK);
        fail(&error, "cannot run %s: %s%s", command[0], g_strerror(cause),
             lies_here ? "; put ./ before its name" : "");
        command_complain(error);
        _exit(cause == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE);
    }
    if (pid < 0)
        return -1;
    child = pid;
    outlive_signals();
    sigprocmask(SIG_SETMASK, &mask, NULL);
    int status = -1;
    waitpid(pid, &status, 0);
    child = 0;
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    return status;
}

/* NULL takes the variable away. */
static void pass_variable(const char *name, const char *value)
{
    g_autofree char *forwarded = g_strconcat(SELPROF_FORWARDED, name, NULL);
    const char *names[] = {name, forwarded};
    for (unsigned index = 0; index < G_N_ELEMENTS(names); index++) {
        if (value)
            g_setenv(names[index], value, true);
        else
            g_unsetenv(names[index]);
    }
}

static bool pass_survey(GError **error)
{
    double budget;
    if (!options_percentage("--budget", budget_text ? budget_text : "5%", &budget, error))
        return false;
    g_autofree char *percentage = g_strdup_printf("%.1f", CLAMP(budget * 100, 0.1, 1e5));
    pass_variable(SELPROF_SELECT_VARIABLE, NULL);
    pass_variable(SELPROF_SURVEY_VARIABLE, percentage);
    return true;
}

static bool pass_selection(const struct selection *selection, const char *folder, GError **error)
{
    g_autofree char *copy = g_build_filename(folder, SELECTION_COPY, NULL);
    g_autofree char *self = installation_resolve("/proc/self/exe", error);
    cited_path = g_file_test(selection_path, G_FILE_TEST_IS_REGULAR) ? path_absolute(selection_path)
                                                                     : g_strdup(copy);
    g_autofree char *origin = g_strescape(cited_path, NULL);
    g_autofree char *text = g_strconcat(selection_text(selection), SELECTION_ORIGIN, origin, NULL);
    if (!self || !g_file_set_contents(copy, text, -1, error))
        return false;
    pass_variable(SELPROF_SURVEY_VARIABLE, NULL);
    pass_variable(SELPROF_SELECT_VARIABLE, copy);
    pass_variable(SELPROF_COMMAND_VARIABLE, self);
    advice_on_options(selection_path, selection);
    return true;
}

static bool check_options(char **command, GError **error)
{
    if (!*command)
        return fail(error, "name the command to run, as in `selprof run ./prog`");
    if (surveys && selection_path)
        return fail(error, "a survey has no selection; leave out --survey or --select");
    return surveys || !budget_text || fail(error, "--budget is for a survey; add --survey");
}

static bool has_standby_probes(const struct functions *functions)
{
    for (guint index = 0; index < functions->all->len; index++)
        if (((struct function *)functions->all->pdata[index])->standby)
            return true;
    return false;
}

/* The advice says more of the selection's rules than a report's note, and replaces it. */
static void advise(struct model *model, const struct selection *selection, const char *program)
{
    GArray *unmatched = model->unmatched_rules;
    for (guint index = unmatched->len; index--;)
        if (!g_strcmp0(g_array_index(unmatched, struct unmatched_rule, index).path, cited_path))
            g_array_remove_index(unmatched, index);
    g_autofree char *binary = g_find_program_in_path(program);
    advice_on_matches(selection_path, selection, model->functions, (char *[]){binary, NULL}, false);
    advice_on_brief_calls(selection_path, selection, model->whole);
}

static void summarise(char *folder, const struct selection *selection, const char *program,
                      GError **error)
{
    g_autoptr(Model) model = load_model((char *[]){folder, NULL}, &(struct request){0}, error);
    if (selection && !selection_rule_count(selection) && !model) {
        g_clear_error(error);
        fputs("selprof: the selection has no rules, so all probes slept\n", stderr);
    } else if ((surveys || selection) && !(model && has_standby_probes(model->functions))) {
        fputs("selprof: no standby probes were seen; rebuild with the rule `* standby`\n", stderr);
    } else if (selection) {
        advise(model, selection, program);
    }
    if (model)
        output_to_stream(
            stderr, report_formats[0],
            (struct view){.model = model, .query.top = ROWS_SHOWN, .fits_screen = true}, error);
}

static int run(char **command, GError **error)
{
    if (!check_options(command, error) || (surveys && !pass_survey(error)))
        return STATUS_ERROR;
    g_autoptr(Selection) selection =
        selection_path ? command_read_selection(selection_path, error) : NULL;
    if (*error)
        return STATUS_ERROR;
    g_autofree char *folder = named_folder ? g_strdup(named_folder) : default_folder();
    if (!make_empty_folder(folder, error))
        return STATUS_ERROR;
    g_autofree char *absolute = path_absolute(folder);
    pass_variable(SELPROF_OUT_VARIABLE, absolute);
    if (selection && !pass_selection(selection, absolute, error))
        return STATUS_ERROR;

    setvbuf(stderr, NULL, _IOLBF, 0);
    int wait_status = execute(command);
    if (wait_status < 0) {
        fail(error, "cannot start %s: %s", command[0], g_strerror(errno));
        return STATUS_ERROR;
    }
    g_unsetenv(SELPROF_OUT_VARIABLE);
    bool signalled = WIFSIGNALED(wait_status);
    int status = signalled ? STATUS_SIGNALLED + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
    if (signalled)
        fprintf(stderr, "\nselprof: the command was ended by signal %d (%s)\n",
                WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));

    /* A command that never started has left nothing to explain. */
    bool started = status != STATUS_NOT_FOUND && status != STATUS_NOT_EXECUTABLE;
    surveys &= started;
    summarise(folder, started ? selection : NULL, command[0], error);
    if (!started)
        g_clear_error(error);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "COMMAND...",
    .summary = "Run a command, and print its top functions on standard error",
    .details = "The profiles of all its processes go into one folder. The status is the\n"
               "command's, or 128 plus the number of the signal that ended it. --survey and\n"
               "--select are for programs that were built with the option `standby`.\n\n"
               "Examples:\n"
               "  selprof run --survey ./prog\n"
               "  selprof run --select hot.sel ./prog\n"
               "  selprof run -o before ./prog --input big.txt\n",
    .options =
        (const GOptionEntry[]){
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &named_folder,
             "A new or empty folder (default: a new one in ./" SELPROF_DEFAULT_FOLDER "/)", "DIR"},
            {"select", 0, 0, G_OPTION_ARG_FILENAME, &selection_path,
             "Switch on the standby probes that FILE selects, and no others", "FILE"},
            {"survey", 0, 0, G_OPTION_ARG_NONE, &surveys,
             "Switch all standby probes on, and then those off that are too hot", NULL},
            {"budget", 0, 0, G_OPTION_ARG_FILENAME, &budget_text,
             "The most that a survey may add to the processor time (default: 5%)", "PERCENT"},
            {0},
        },
    .wraps_command = true,
    .run = run,
};
