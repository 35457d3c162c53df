#include "cli/commands/options.h"

#include "cli/commands/command.h"
#include "cli/read/firmware.h"

#define SHORTEST_DURATION (10 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_DURATION (365 * G_TIME_SPAN_DAY)

const struct format *options_format(const struct format *const *choices, const char *name,
                                    const char *output, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct format *const *choice = choices; *choice; choice++) {
        const struct format *format = *choice;
        if (!name && output && format->extension && g_str_has_suffix(output, format->extension))
            return format;
        g_ptr_array_add(names, (char *)format->name);
    }
    g_ptr_array_add(names, NULL);
    if (name) {
        int index = command_choose("format", name, (const char **)names->pdata, error);
        return index < 0 ? NULL : choices[index];
    }
    const char *extension = output ? strrchr(output, '.') : NULL;
    if (!extension || strchr(extension, '/'))
        return choices[0];
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    fail(error, "no format has the extension '%s'; add --format with one of: %s", extension, list);
    return NULL;
}

char *options_format_help(const struct format *const *choices)
{
    GString *help = g_string_new(choices[0]->name);
    g_string_append(help, " (default)");
    while (*++choices)
        g_string_append_printf(help, "%s %s", choices[1] ? "," : " or", choices[0]->name);
    return g_string_free(help, false);
}

bool options_order(struct view *view, const char *top, const char *sort, GError **error)
{
    guint64 count = 0;
    if (top && !g_ascii_string_to_unsigned(top, 10, 1, G_MAXUINT, &count, NULL))
        return fail(error, "--top needs a number above 0, not '%s'", top);
    view->query.top = count;
    view->sort_is_chosen = sort;
    view->query.sort =
        sort ? command_choose("sort key", sort, query_sort_names, error) : SORT_TOTAL;
    return !*error;
}

/* Exclusions alone mean "all but these". */
static struct selection *parse_rules(const char *option, char **rules, GError **error)
{
    if (!rules)
        return NULL;
    g_autofree char *lines = g_strjoinv("\n", rules);
    g_autofree char *text = g_strconcat(*lines == '!' ? "*\n" : "", lines, NULL);
    return command_parse_selection(option, text, error);
}

struct selection *options_only(char **rules, GError **error)
{
    return parse_rules("--only", rules, error);
}

bool options_scope(const struct scope_options *options, struct view *view, struct request *request,
                   struct selection **under, GError **error)
{
    int time =
        options->time ? command_choose("time", options->time, time_kind_names, error) : TIME_WALL;
    if (time < 0)
        return false;
    view->query.time = time;
    view->time_is_chosen = options->time;
    request->needs_running = time != TIME_WALL;
    *under = parse_rules("--under", options->under_rules, error);
    request->scope = (struct scope){*under, options->under_rules, options->threads};
    return !*error;
}

gboolean options_elf(const char *option G_GNUC_UNUSED, const char *path, void *unused G_GNUC_UNUSED,
                     GError **error)
{
    return firmware_use_names(path, error);
}

bool options_percentage(const char *option, const char *text, double *share, GError **error)
{
    char *end;
    *share = g_ascii_strtod(text, &end) / 100;
    if (*share > 0 && *share < G_MAXINT && (!*end || g_str_equal(end, "%")))
        return true;
    return fail(error, "%s needs a percentage above 0, such as 5%%, not '%s'", option, text);
}

bool options_duration(const char *option, const char *text, gint64 *microseconds, GError **error)
{
    static const struct {
        const char *name;
        gint64 length;
    } units[] = {{"", G_TIME_SPAN_SECOND},
                 {"ms", G_TIME_SPAN_MILLISECOND},
                 {"s", G_TIME_SPAN_SECOND},
                 {"m", G_TIME_SPAN_MINUTE},
                 {"h", G_TIME_SPAN_HOUR}};
    char *unit;
    double number = g_ascii_strtod(text, &unit);
    for (unsigned index = 0; index < G_N_ELEMENTS(units); index++) {
        double length = number * units[index].length;
        if (g_str_equal(unit, units[index].name) && length >= SHORTEST_DURATION &&
            length <= LONGEST_DURATION) {
            *microseconds = length;
            return true;
        }
    }
    return fail(error,
                "%s needs a time from 10ms to a year, such as 500ms, 10s, 2m or 1h, not '%s'",
                option, text);
}
