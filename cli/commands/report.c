#include "cli/commands/command.h"
#include "cli/commands/load.h"
#include "cli/commands/output.h"

static char *format_name, *output, *sort_name = "total", *grouping_name, *top, **only;

static const struct format *choose_format(GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct format *format = formats; format->name; format++) {
        if (!format_name && output && format->extension &&
            g_str_has_suffix(output, format->extension))
            return format;
        g_ptr_array_add(names, (char *)format->name);
    }
    g_ptr_array_add(names, NULL);
    if (format_name) {
        int index = command_choose("format", format_name, (const char **)names->pdata, error);
        return index < 0 ? NULL : &formats[index];
    }
    const char *extension = output ? strrchr(output, '.') : NULL;
    if (!extension || strchr(extension, '/'))
        return formats;
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    fault(error, "no format has the extension '%s'; add --format with one of: %s", extension, list);
    return NULL;
}

static bool choose_grouping(enum grouping *grouping, GError **error)
{
    static const char *const names[] = {"process", "thread", NULL};
    static const enum grouping groupings[] = {GROUP_BY_PROCESS, GROUP_BY_THREAD};
    *grouping = GROUP_NONE;
    int index = grouping_name ? command_choose("grouping", grouping_name, names, error) : -1;
    if (index >= 0)
        *grouping = groupings[index];
    return !*error;
}

static bool choose_order(struct view *view, GError **error)
{
    guint64 count = 0;
    if (top && !g_ascii_string_to_unsigned(top, 10, 1, G_MAXUINT, &count, NULL))
        return fault(error, "--top needs a number above 0, not '%s'", top);
    view->top = count;
    view->sort = command_choose("sort key", sort_name, view_sort_names, error);
    return !*error;
}

/* Exclusions alone mean "all but these". */
static struct selection *parse_only(GError **error)
{
    g_autofree char *rules = g_strjoinv("\n", only);
    g_autofree char *text = g_strconcat(*rules == '!' ? "*\n" : "", rules, NULL);
    return command_parse_selection("--only", text, error);
}

static bool includes_any(const struct view *view)
{
    const GPtrArray *rows = view->model->whole->rows;
    for (guint index = 0; index < rows->len; index++)
        if (view_includes(view, ((struct row *)rows->pdata[index])->function))
            return true;
    return false;
}

static int report(char **paths, GError **error)
{
    struct view view = {0};
    enum grouping grouping;
    const struct format *format = choose_format(error);
    if (!format || !choose_grouping(&grouping, error) || !choose_order(&view, error))
        return STATUS_ERROR;
    g_autoptr(Selection) selection = only ? parse_only(error) : NULL;
    g_autoptr(Model) model =
        *error ? NULL : load_model(paths, grouping, format->detail, error);
    if (!model)
        return STATUS_ERROR;

    view.model = model;
    view.only = selection;
    if (only && !includes_any(&view))
        g_ptr_array_add(model->notes, g_strdup("--only matches no function of this run. It takes "
                                               "a whole name or a glob, such as '*parse*'."));
    bool written = output && !g_str_equal(output, "-")
                       ? output_to_file(output, format, view, error)
                       : output_to_stream(stdout, format, view, error);
    return written ? STATUS_SUCCESS : STATUS_ERROR;
}

const struct command report_command = {
    .name = "report",
    .operands = "[PATH...]",
    .summary = "Print the calls and times of a run",
    .details = "A PATH is a profile or a folder of them, and several are merged. With none, the\n"
               "newest run in ./" SELPROF_DEFAULT_FOLDER "/ is used.\n\n"
               "Examples:\n"
               "  selprof report --sort self --top 20\n"
               "  selprof report --format callers --only 'hash_*'\n"
               "  selprof report --by thread -o threads.csv\n",
    /* As file names, the values reach us byte for byte in any locale. */
    .options =
        (const GOptionEntry[]){
            {"format", 'f', 0, G_OPTION_ARG_FILENAME, &format_name,
             "table (default), tree, callers, json or csv", "FORMAT"},
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
             "Write to FILE; its extension implies the format", "FILE"},
            {"sort", 0, 0, G_OPTION_ARG_FILENAME, &sort_name,
             "total (default), self, calls, mean, p50, p90, p99, max, error or name", "KEY"},
            {"top", 0, 0, G_OPTION_ARG_FILENAME, &top, "Show only the first N", "N"},
            {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only,
             "Show only what this rule selects; may be repeated", "PATTERN"},
            {"by", 0, 0, G_OPTION_ARG_FILENAME, &grouping_name, "Report each one on its own",
             "thread|process"},
            {0},
        },
    .run = report,
};
