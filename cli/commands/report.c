#include "cli/commands/command.h"
#include "cli/commands/options.h"
#include "cli/commands/output.h"
#include "cli/load/load.h"
#include "cli/load/watch.h"

static char *format_name, *output, *sort_name, *grouping_name, *top, *window, **only;
static struct scope_options scope_options;

static bool choose_grouping(const struct format *format, enum grouping *grouping, GError **error)
{
    static const char *const names[] = {"process", "thread", NULL};
    static const enum grouping groupings[] = {GROUP_BY_PROCESS, GROUP_BY_THREAD};
    if (grouping_name && format->refuses_groups)
        return fail(error,
                    "the format %s shows only the whole run; leave out --by, or use html, "
                    "folded or pprof",
                    format->name);
    *grouping = format->grouping;
    int index = grouping_name ? command_choose("grouping", grouping_name, names, error) : -1;
    if (index >= 0)
        *grouping = groupings[index];
    return !*error;
}

static int report(char **paths, GError **error)
{
    struct view view = {0};
    gint64 window_length = 0;
    struct request request = {0};
    g_autoptr(Selection) under = NULL;
    const struct format *format = options_format(report_formats, format_name, output, error);
    if (!format || !choose_grouping(format, &request.grouping, error) ||
        !options_scope(&scope_options, &view, &request, &under, error) ||
        !options_order(&view, top, sort_name, error) ||
        (window && !options_duration("--for", window, &window_length, error)))
        return STATUS_ERROR;
    g_autoptr(Selection) selection = options_only(only, error);
    view.query.only = selection;
    view.fits_screen = !top && !only && !grouping_name;
    request.detail = format->detail;
    request.kept_rows = format->shows_rows_alone && (only || top) && !window ? &view.query : NULL;
    g_autoptr(Model) model = *error   ? NULL
                             : window ? watch_for(window_length, paths, &request, error)
                                      : load_model(paths, &request, error);
    if (!model)
        return STATUS_ERROR;

    view.model = model;
    return output_to(output, format, view, error) ? STATUS_SUCCESS : STATUS_ERROR;
}

const struct command report_command = {
    .name = "report",
    .operands = "[PATH...]",
    .summary = "Print the calls and times of a run",
    .details = "A PATH is a profile or a folder of them, and several are merged. With none, the\n"
               "newest run in ./" SELPROF_DEFAULT_FOLDER "/ is used.\n\n"
               "Examples:\n"
               "  selprof report --sort total --top 20\n"
               "  selprof report --under handle_request --time waiting\n"
               "  selprof report -o report.html\n"
               "  selprof report --format callers --only 'hash_*'\n"
               "  selprof report --for 10s\n"
               "  selprof report --by process\n"
               "  selprof report --by thread -o threads.csv\n",
    /* The values are declared as file names, so that GLib does not convert them from the locale. */
    .options =
        (const GOptionEntry[]){
            {"format", 'f', 0, G_OPTION_ARG_FILENAME, &format_name, NULL, "FORMAT"},
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, OPTIONS_OUTPUT_HELP, "FILE"},
            {"sort", 0, 0, G_OPTION_ARG_FILENAME, &sort_name,
             "total, self, calls, mean, stddev, p50, p90, p99, max, error or name", "KEY"},
            {"top", 0, 0, G_OPTION_ARG_FILENAME, &top, "Show only the first N", "N"},
            {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only, OPTIONS_ONLY_HELP, "PATTERN"},
            OPTIONS_OF_SCOPE(scope_options),
            {"by", 0, 0, G_OPTION_ARG_FILENAME, &grouping_name,
             "Report each one on its own; by process, also compare them or their ranks",
             "thread|process"},
            {"for", 0, 0, G_OPTION_ARG_FILENAME, &window,
             "Wait this long, and report only what a running program did meanwhile", "TIME"},
            OPTIONS_OF_FIRMWARE,
            {0},
        },
    .formats = report_formats,
    .run = report,
};
