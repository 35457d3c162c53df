#include "cli/base/text.h"
#include "cli/commands/command.h"
#include "cli/commands/options.h"
#include "cli/load/watch.h"
#include "cli/read/live.h"
#include "cli/standby/channel.h"
#include "cli/standby/toggle.h"
#include "cli/top/screen.h"

static char *interval_text = "1s", *sort_name, **only;
static struct scope_options scope_options;

static char *profile_of(uint32_t pid, GError **error)
{
    bool has_standby = channel_exists(pid);
    char *path = live_profile_of(pid, has_standby ? NULL : error);
    if (!path && has_standby)
        fail(error,
             "process %u writes no profile: its standby probes sleep, or it has called no selected "
             "function yet. Wake them with `selprof select %u FILE`",
             pid, pid);
    return path;
}

/* `pidof` names every process of a server that forks. */
static struct watch *watch_operands(char **operands, const struct request *request, GError **error)
{
    g_auto(GStrv) paths = g_new0(char *, g_strv_length(operands) + 1);
    for (unsigned index = 0; operands[index]; index++) {
        guint64 pid;
        bool is_pid = g_ascii_string_to_unsigned(operands[index], 10, 0, G_MAXUINT32, &pid, NULL);
        paths[index] = is_pid ? profile_of(pid, error) : g_strdup(operands[index]);
        if (!paths[index])
            return NULL;
    }
    return watch_new(paths, request, error);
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
        "is one process; a run's folder is all of its processes. With neither, the newest\n"
        "run in ./" SELPROF_DEFAULT_FOLDER "/ is used. The last line lists the keys, and the\n"
        "arrows scroll. With standby probes they move a cursor, whose function `o` switches.\n\n"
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
