/* Running the command, which turns a selection into switches, unseen by the program.
 *
 * An exec makes a child send SIGCHLD when it ends. So the command is the child of a go-between,
 * which sends no signal and which no wait of the program's can see. */
#include <fcntl.h>
#include <limits.h>
#include <linux/memfd.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/linux/standby.h"

enum { STACK_SIZE = 8192, NOT_STARTED = 127 };

/* glibc's second name for clone, which has no wrapper. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __clone(int (*function)(void *), void *stack_top, int flags, void *argument, ...);

struct errand {
    long question;
    const char *chosen, *plugin, *folders; /* where the command may be; each may be NULL */
    bool advises;
};

static void execute(const struct errand *errand, const char *path)
{
    const char *arguments[] = {"selprof", "select", "--" SELPROF_RESOLVE_OPTION, NULL};
    /* What the program was given, such as LD_PRELOAD, is not meant for the command. */
    const char *environment[] = {errand->advises ? SELPROF_SELECT_VARIABLE "=-" : NULL, NULL};
    KERNEL(execve, path, arguments, environment);
}

/* `folder` ends at `end`. */
static void execute_in(const struct errand *errand, const char *folder, const char *end,
                       const char *name)
{
    LARGE static char bytes[PATH_MAX];
    if (*folder != '/' || end - folder >= PATH_MAX)
        return;
    selprof_copy(bytes, folder, end - folder);
    selprof_append(&(struct text){bytes, sizeof bytes, end - folder}, name);
    execute(errand, bytes);
}

static int become_command(void *pointer)
{
    const struct errand *errand = pointer;
    if (errand->question == STDIN_FILENO)
        KERNEL(fcntl, STDIN_FILENO, F_SETFD, 0);
    else
        KERNEL(dup3, errand->question, STDIN_FILENO, 0);
    if (errand->chosen)
        execute(errand, errand->chosen);
    const char *slash = NULL;
    for (const char *next = errand->plugin; next && *next; next++)
        slash = *next == '/' ? next : slash;
    if (slash)
        execute_in(errand, errand->plugin, slash, "/../../../bin/selprof");
    for (const char *folder = errand->folders, *end = folder; end; end++) {
        if (*end && *end != ':')
            continue;
        execute_in(errand, folder, end, "/selprof");
        if (!*end)
            break;
        folder = end + 1;
    }
    return NOT_STARTED;
}

/* Gives the child's exit status. It runs on a part of this stack, while this thread waits. */
static int run_child(int (*function)(void *), struct errand *errand, char *stack, int signal)
{
    if (!IS_ALLOWED(clone, CLONE_VM | CLONE_VFORK | signal) || !IS_ALLOWED(execve) ||
        !IS_ALLOWED(wait4))
        return NOT_STARTED;
    int child = __clone(function, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK | signal, errand);
    if (child < 0 && errno == EINVAL) /* an emulator may insist on the signal */
        child = __clone(function, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK | SIGCHLD, errand);
    int status = 0;
    while (child > 0 && KERNEL(wait4, child, &status, __WALL, NULL) == -EINTR)
        continue;
    return child > 0 ? WEXITSTATUS(status) : NOT_STARTED;
}

/* Constructors run one at a time, so one errand at a time has these. */
LARGE static _Alignas(16) char stacks[2][STACK_SIZE];

static int go_between(void *errand)
{
    const uint64_t default_action[4] = {0}; /* if the signal is ignored, there is no status */
    KERNEL(rt_sigaction, SIGCHLD, default_action, NULL, sizeof(uint64_t));
    return run_child(become_command, errand, stacks[1], SIGCHLD);
}

static size_t size_of_catalog(const struct selprof_standby_module *module)
{
    return module->catalog_end - module->catalog;
}

long selprof_write_question(const struct selprof_standby_module *module)
{
    long file = KERNEL(memfd_create, "selprof", MFD_CLOEXEC);
    if (file < 0)
        return file;
    struct bytes selection = selprof_choice.selection;
    long error = selprof_write_all(file, selection.start, selection.size);
    if (error || (error = selprof_write_all(file, module->catalog, size_of_catalog(module))))
        KERNEL(close, file);
    return error ? error : file;
}

/* The answer begins at the file's position. */
static bool read_answer(long file, struct bytes *switches)
{
    long start = KERNEL(lseek, file, 0, SEEK_CUR);
    long size = KERNEL(lseek, file, -(long)sizeof(uint64_t), SEEK_END) - start;
    uint64_t count = 0;
    return size >= 0 && !selprof_read_all(file, &count, sizeof count) &&
           count * sizeof(struct selprof_switch) == (uint64_t)size &&
           KERNEL(lseek, file, start, SEEK_SET) == start && !read_bytes(file, size, switches);
}

bool selprof_ask_command(long question, const struct selprof_standby_module *module, bool advises,
                         struct bytes *switches)
{
    if (question < 0) {
        selprof_warn_of_switches("cannot make a file in memory", "", question);
        return false;
    }
    const char *chosen = SETTING(SELPROF_COMMAND_VARIABLE);
    /* `selprof run` has given its advice already. A privileged program searches nowhere. */
    struct errand errand = {question, chosen, selprof_is_privileged() ? NULL : module->plugin,
                            selprof_environment("PATH"), advises && !chosen};
    uint64_t mask = port_block_signals();
    int status = run_child(go_between, &errand, stacks[0], 0);
    port_restore_signals(mask);
    bool is_answered = read_answer(question, switches);
    KERNEL(close, question);
    if (status == NOT_STARTED)
        selprof_warn_of_switches("a selection needs the command `selprof`, which cannot be run; "
                                 "put it on the PATH, or its path in " SELPROF_COMMAND_VARIABLE,
                                 "", 0);
    return is_answered;
}
