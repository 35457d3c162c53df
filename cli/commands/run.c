#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/base/path.h"
#include "cli/commands/command.h"
#include "cli/commands/output.h"
#include "cli/formats/formats.h"
#include "cli/load/load.h"

#define ROWS_SHOWN 15

/* As the shell has them. */
#define STATUS_NOT_EXECUTABLE 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNALLED 128

static char *named_folder;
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

static void summarise(char *folder, GError **error)
{
    g_autoptr(Model) model = load_model((char *[]){folder, NULL}, &(struct request){0}, error);
    if (model)
        output_to_stream(
            stderr, report_formats[0],
            (struct view){.model = model, .query.top = ROWS_SHOWN, .fits_screen = true}, error);
}

static int run(char **command, GError **error)
{
    if (!*command) {
        fail(error, "name the command to run, as in `selprof run ./prog`");
        return STATUS_ERROR;
    }
    g_autofree char *folder = named_folder ? g_strdup(named_folder) : default_folder();
    if (!make_empty_folder(folder, error))
        return STATUS_ERROR;
    g_autofree char *absolute = path_absolute(folder);
    g_setenv(SELPROF_OUT_VARIABLE, absolute, true);
    g_setenv(SELPROF_FORWARDED_OUT_VARIABLE, absolute, true);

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
    summarise(folder, error);
    if (!started)
        g_clear_error(error);
    return status;
}

const struct command run_command = {
    .name = "run",
    .operands = "COMMAND...",
    .summary = "Run a command, and print its top functions on standard error",
    .details = "The profiles of all its processes go into one folder. The status is the\n"
               "command's, or 128 plus the number of the signal that ended it.\n\n"
               "Example:\n"
               "  selprof run -o before ./prog --input big.txt\n",
    .options =
        (const GOptionEntry[]){
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &named_folder,
             "A new or empty folder (default: a new one in ./" SELPROF_DEFAULT_FOLDER "/)", "DIR"},
            {0},
        },
    .wraps_command = true,
    .run = run,
};
