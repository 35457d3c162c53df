#include "cli/base/text.h"
#include "cli/commands/command.h"
#include "cli/commands/options.h"
#include "cli/load/watch.h"
#include "cli/standby/processes.h"
#include "cli/standby/toggle.h"
#include "cli/top/screen.h"

static char *interval_text = "1s", *sort_name, **only;
static struct scope_options scope_options;

static bool add_profiles_of(uint32_t pid, GPtrArray *paths, GError **error)
{
    g_autoptr(GPtrArray) found = processes_profiles(pid, NULL, error);
    if (found && !found->len)
        fail(error,
             "process %u writes no profile: its standby probes sleep, or it has called no selected "
             "function yet. Wake them with `selprof select %u FILE`",
             pid, pid);
    for (guint index = 0; found && index < found->len; index++)
        g_ptr_array_add(paths, g_strdup(found->pdata[index]));
    return !*error;
}

static struct watch *watch_operands(char **operands, const struct request *request, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (; *operands; operands++) {
        guint64 pid;
        if (!g_ascii_string_to_unsigned(*operands, 10, 0, G_MAXUINT32, &pid, NULL))
            g_ptr_array_add(paths, g_strdup(*operands));
        else if (!add_profiles_of(pid, paths, error))
            return NULL;
    }
    g_ptr_array_add(paths, NULL);
    return watch_new((char **)paths->pdata, request, error);
}

static char *toggle(const struct screen *screen)
{
    const struct model *model = screen->view.model;
    struct function *function = functions_find(model->functions, screen->cursor);
    g_autoptr(GError) error = NULL;
    bool is_on = false;
    if (!function->standby)
        fail(&error, "its probes are compiled in; rebuild it with the option `standby`");
    else
        toggle_function(model->sources, function->id, &is_on, &error);
    g_autofree char *message = g_strdup_printf("%s: %s", function_name(function),
                                               error   ? error->message
                                               : is_on ? "switched on"
                                                       : "switched off");
    return text_printable(message);
}

/* Returns the last window; NULL if there was none. */
static struct model *follow(struct watch *watch, struct screen *screen, gint64 interval,
                            GError **error)
{
    struct model *model = NULL;
    do {
        screen_show_until(screen, g_get_monotonic_time() + interval);
        if (screen->quit)
            break;
        g_clear_pointer(&model, model_free);
        screen->view.model = model = watch_close_window(watch, error);
    } while (model && watch_open_window(watch, error));
    return model;
}

static int top(char **operands, GError **error)
{
    struct screen screen = {.toggle = toggle};
    gint64 interval;
    struct request request = {0};
    g_autoptr(Selection) under = NULL;
    if (!options_duration("--every", interval_text, &interval, error) ||
        !options_order(&screen.view, NULL, sort_name, error) ||
        !options_scope(&scope_options, &screen.view, &request, &under, error))
        return STATUS_ERROR;
    g_autoptr(Selection) selection = options_only(only, error);
    g_autoptr(Watch) watch = *error ? NULL : watch_operands(operands, &request, error);
    if (!watch || !screen_open(&screen, error))
        return STATUS_ERROR;
    screen.view.query.only = selection;
    g_autoptr(Model) last = follow(watch, &screen, interval, error);
    screen_close(&screen);
    if (*error)
        return STATUS_ERROR;
    if (!screen.quit) {
        g_autofree char *source = text_printable(last->sources->pdata[0]);
        printf("The program has ended. `selprof report %s` shows the whole run.\n", source);
    }
    return STATUS_SUCCESS;
}

const struct command top_command = {
    .name = "top",
    .operands = "[PID|PATH...]",
    .summary = "Watch the calls and times of a running program",
    .details =
        "It reads the program's profile, and never stops or signals the program. A PID\n"
        "is that process and its descendants; a run's folder is all of its processes. With\n"
        "neither, the newest run in ./" SELPROF_DEFAULT_FOLDER
        "/ is used. The last line lists the\n"
        "keys, and the arrows scroll. With standby probes they move a cursor, whose function\n"
        "`o` switches.\n\n"
        "Example:\n"
        "  selprof top --sort p99 $(pidof server)\n",
    .options =
        (const GOptionEntry[]){
            {"every", 0, 0, G_OPTION_ARG_FILENAME, &interval_text,
             "The time that each screen covers (default: 1s)", "TIME"},
            {"sort", 0, 0, G_OPTION_ARG_FILENAME, &sort_name,
             "total, self, calls, mean, p50, p99, max or name", "KEY"},
            {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only, OPTIONS_ONLY_HELP, "PATTERN"},
            OPTIONS_OF_SCOPE(scope_options),
            {0},
        },
    .run = top,
};
