#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "abi/channel.h"
#include "cli/base/text.h"
#include "cli/commands/command.h"
#include "cli/read/catalog.h"
#include "cli/standby/advice.h"
#include "cli/standby/channel.h"
#include "cli/standby/processes.h"
#include "cli/standby/resolve.h"

static gboolean is_for_runtime;

/* Answers a process that is loading a module; see abi/channel.h. */
static int answer_runtime(GError **error)
{
    g_autoptr(GMappedFile) input = g_mapped_file_new_from_fd(STDIN_FILENO, false, error);
    if (!input)
        return STATUS_ERROR;
    size_t size = g_mapped_file_get_length(input);
    g_autoptr(GArray) entries = catalog_parse(g_mapped_file_get_contents(input), size);
    const struct catalog_entry *first = entries && entries->len ? (void *)entries->data : NULL;
    if (!first || first->kind != SELPROF_ENTRY_SELECTION) {
        fail(error, "the program's selection is not text, or its catalog is of another selprof");
        return STATUS_ERROR;
    }
    const char *path = first->fields[SELPROF_FIELD_SELECTION_PATH];
    g_autoptr(Selection) selection =
        command_parse_selection(path, first->fields[SELPROF_FIELD_SELECTION_TEXT], error);
    if (!selection)
        return STATUS_ERROR;
    if (g_getenv(SELPROF_SELECT_VARIABLE))
        advice_on_options(path, selection);

    g_autoptr(Functions) functions = functions_new();
    functions_add_catalog(functions, entries);
    g_autoptr(GArray) switches = resolve_switches(selection, functions);
    uint64_t count = switches->len;
    g_autoptr(GString) answer =
        g_string_new_len(switches->data, (gssize)(count * sizeof(struct selprof_switch)));
    g_string_append_len(answer, (const char *)&count, sizeof count);
    if (pwrite(STDIN_FILENO, answer->str, answer->len, (off_t)size) != (ssize_t)answer->len)
        fail(error, "cannot answer the program: %s", g_strerror(errno));
    return *error ? STATUS_ERROR : STATUS_SUCCESS;
}

struct choice {
    const struct selection *selection;
    unsigned count; /* of the switches, in all processes so far */
};

static GArray *choose(const struct functions *functions, void *data)
{
    struct choice *choice = data;
    GArray *switches = resolve_switches(choice->selection, functions);
    choice->count = switches->len;
    return switches;
}

/* Descendants are sought once their ancestors are switched, as any later fork inherits the
 * selection. Gives the number of those that are switched, and adds the others to `failed`. */
static unsigned switch_descendants(char **operands, const GArray *pids, const char *path,
                                   struct functions *functions, struct choice *choice,
                                   unsigned *failed)
{
    guint count = g_strv_length(operands) - 1;
    g_autoptr(GArray) descendants = processes_descendants(operands, count, pids);
    unsigned switched = 0;
    for (guint index = 0; index < descendants->len; index++) {
        uint32_t pid = g_array_index(descendants, uint32_t, index);
        g_autoptr(GError) error = NULL;
        if (channel_switch(pid, path, choice->selection, functions, choose, choice, &error)) {
            switched++;
            continue;
        }
        /* One that has ended or run another program since is no failure. */
        g_autoptr(GArray) remaining = processes_descendants(operands, count, pids);
        if (processes_include(remaining, pid)) {
            command_complain(error);
            ++*failed;
        }
    }
    return switched;
}

/* A process that fails does not keep the others from being switched. */
static int switch_all(char **operands, const GArray *pids, const char *path,
                      const struct selection *selection)
{
    g_autoptr(Functions) functions = functions_new();
    g_autofree char *binary = NULL;
    struct choice choice = {selection, 0};
    unsigned switched = 0;
    for (guint index = 0; index < pids->len; index++) {
        uint32_t pid = g_array_index(pids, uint32_t, index);
        g_autoptr(GError) error = NULL;
        if (!channel_switch(pid, path, selection, functions, choose, &choice, &error))
            command_complain(error);
        else if (!switched++)
            binary = g_strdup_printf("/proc/%u/exe", pid);
    }
    if (!switched)
        return STATUS_ERROR;
    unsigned failed = pids->len - switched;
    switched += switch_descendants(operands, pids, path, functions, &choice, &failed);
    printf("%s function%s switched on in %s process%s.\n", text_count(choice.count).text,
           choice.count == 1 ? " is" : "s are", text_count(switched).text,
           switched == 1 ? "" : "es");
    fflush(stdout);
    unsigned findings =
        advice_on_options(path, selection) +
        advice_on_matches(path, selection, functions, (char *[]){binary, NULL}, true);
    return failed ? STATUS_ERROR : findings ? STATUS_FINDING : STATUS_SUCCESS;
}

static int select_rules(char **operands, GError **error)
{
    if (is_for_runtime)
        return answer_runtime(error);
    guint count = g_strv_length(operands);
    if (count < 2) {
        fail(error, "name a process or a run, and then a selection file, as in `selprof select "
                    "4711 hot.sel`");
        return STATUS_ERROR;
    }
    const char *path = operands[count - 1];
    g_autoptr(Selection) selection = command_read_selection(path, error);
    g_autoptr(GArray) pids = g_array_new(false, false, sizeof(uint32_t));
    for (guint index = 0; !*error && index + 1 < count; index++)
        processes_find(operands[index], pids, error);
    return *error ? STATUS_ERROR : switch_all(operands, pids, path, selection);
}

const struct command select_command = {
    .name = "select",
    .operands = "PID|RUN... FILE",
    .summary = "Switch the standby probes of running processes to a selection",
    .details = "The probes that FILE selects are switched on, and all others off. A PID stands\n"
               "for that process and its descendants, and a RUN, which is a run's folder, for\n"
               "all of its processes. The status is 1 if a rule needs a rebuild; the other\n"
               "rules apply all the same, also to libraries that are loaded later.\n\n"
               "Examples:\n"
               "  selprof select $(pidof server) hot.sel\n"
               "  selprof select $(pidof server) /dev/null\n",
    .options =
        (const GOptionEntry[]){
            {SELPROF_RESOLVE_OPTION, 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &is_for_runtime,
             NULL, NULL},
            {0},
        },
    .run = select_rules,
};
