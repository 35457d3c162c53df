#include <stdio.h>

#include "cli/base/text.h"
#include "cli/check/currency.h"
#include "cli/check/rule_result.h"
#include "cli/commands/command.h"
#include "cli/standby/resolve.h"
#include "selection/names/name.h"

/* Without --all. */
#define MOST_LISTED 20 /* for each rule and finding */
#define LONGEST_NAME 120

static gboolean list_all;

static const struct {
    const char *word, *advice;
} findings[FINDINGS] = {
    [FINDING_PROBED] = {"probed", NULL},
    [FINDING_SKIPPED] = {"skipped", NULL},
    [FINDING_EXCLUDED] = {"excluded", NULL},
    [FINDING_UNPROBED] = {"unprobed",
                          "built without this selection, or skipped: rebuild it with the "
                          "flags from `selprof flags`"},
    [FINDING_CALLED] = {"called",
                        "only called here: probe the calls to it with the option `calls`, or "
                        "compile its own source with the flags and name that library too"},
    [FINDING_UNSEEN] = {"called",
                        "no direct call to it was compiled with this selection: it is called "
                        "through a pointer, by GCC's own code or by code built without the flags"},
};

G_GNUC_PRINTF(1, 2) static void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(line);
    puts(printable);
}

static char *readable(const char *name)
{
    g_autofree char *printable = text_printable(name);
    return list_all ? g_steal_pointer(&printable)
                    : name_fitted(printable, LONGEST_NAME, text_width);
}

static char *detail_of(const struct function *function)
{
    if (function->skip_reason)
        return g_strdup(function->skip_reason);
    if (function->own_probes)
        return g_strconcat("probes=", function->own_probes, NULL);
    const char *mode = !function->standby        ? selection_mode_name(function->mode)
                       : function->always_counts ? "count, standby"
                                                 : "standby";
    return g_strconcat(function->callee ? "calls, " : "", mode, NULL);
}

static void print_function(enum finding finding, struct function *function)
{
    const char *word = findings[finding].word;
    g_autofree char *name = readable(function_name(function));
    g_autofree char *detail = detail_of(function);
    if (*function->file)
        print_line("    %-9s %s  %s:%u  (%s)", word, name, function->short_file, function->line,
                   detail);
    else if (function->callee)
        print_line("    %-9s %s  (%s)", word, name, detail);
    else
        print_line("    %-9s %s", word, name);
}

static void print_no_match(const struct selection_rule *rule, const struct inventory *inventory)
{
    if (rule->excludes) {
        print_line("    no symbol tells of it; what a rule excludes leaves no other trace");
        return;
    }
    g_autoptr(GPtrArray) names = inventory_nearest(inventory, rule->pattern);
    print_line("    no match%s", names->len
                                     ? ""
                                     : ", and no name is near; a function that is unused, or "
                                       "inlined without probes, leaves no symbol");
    for (guint index = 0; index < names->len; index++) {
        g_autofree char *name = readable(names->pdata[index]);
        print_line("    %-9s %s%s", "nearest", name,
                   g_str_equal(name, rule->pattern) ? "  (is its file the one after `in`?)" : "");
    }
}

static void print_result(const char *path, const struct rule_result *result,
                         const struct inventory *inventory)
{
    print_line("%s:%u: %s", path, result->rule->line, result->rule->text);
    bool listed = false;
    for (enum finding finding = 0; finding < FINDINGS; finding++) {
        const GPtrArray *functions = result->functions[finding];
        guint shown = list_all ? functions->len : MIN(functions->len, MOST_LISTED);
        for (guint index = 0; index < shown; index++)
            print_function(finding, functions->pdata[index]);
        if (shown < functions->len)
            print_line("    %-9s and %s more; --all lists them", findings[finding].word,
                       text_count(functions->len - shown).text);
        if (shown && findings[finding].advice)
            print_line("    %-9s %s", "", findings[finding].advice);
        listed |= shown > 0;
    }
    if (!result->matched)
        print_no_match(result->rule, inventory);
    else if (!listed)
        print_line("    no effect: later rules decide all that it matches");
}

/* Whether standby probes can do all that the rules ask for. */
static bool can_be_switched(const GArray *results)
{
    bool has_standby = false;
    for (guint index = 0; index < results->len; index++) {
        const struct rule_result *result = &g_array_index(results, struct rule_result, index);
        const GPtrArray *probed = result->functions[FINDING_PROBED];
        if (resolve_compiled_option(result->rule))
            return false;
        for (guint each = 0; each < probed->len; each++)
            if (!(has_standby = ((struct function *)probed->pdata[each])->standby))
                return false;
    }
    return has_standby;
}

/* Returns whether a binary was built with another selection, and needs a rebuild for this one. */
static bool print_builds(const char *path, const struct selection *selection,
                         const struct inventory *inventory, const GArray *results)
{
    for (guint index = 0; index < inventory->plain->len; index++)
        print_line("%s has no probes: it was built without the flags, or no rule matched in it.",
                   (char *)inventory->plain->pdata[index]);
    if (can_be_switched(results)) {
        print_line("These are standby probes: `selprof run --select %s` switches them on.", path);
        return false;
    }
    bool stale = false;
    const GPtrArray *selections = inventory->functions->selections;
    for (guint index = 0; index < selections->len; index++) {
        const struct recorded_selection *recorded = selections->pdata[index];
        if (g_str_equal(recorded->text, selection_text(selection)))
            continue;
        if (!stale && !currency_needs_rebuild(selection, inventory))
            break;
        print_line(
            "Some code was built with a different selection (%s, as it was then); rebuild it to "
            "apply %s.",
            recorded->path, path);
        stale = true;
    }
    return stale;
}

static int check_binaries(const char *path, const struct selection *selection,
                          const struct inventory *inventory)
{
    g_autoptr(GArray) results = rule_results(selection, inventory);
    unsigned findings = 0, probed = 0;
    for (guint index = 0; index < results->len; index++) {
        const struct rule_result *result = &g_array_index(results, struct rule_result, index);
        print_result(path, result, inventory);
        findings += rule_result_is_failure(result);
        probed += result->functions[FINDING_PROBED]->len;
    }
    putchar('\n');
    bool stale = print_builds(path, selection, inventory, results);
    print_line("%u function%s probed; %u of %u rule%s failed.", probed, probed == 1 ? "" : "s",
               findings, results->len, results->len == 1 ? "" : "s");
    return findings || stale || !probed ? STATUS_FINDING : STATUS_SUCCESS;
}

static int check_alone(const char *path, const struct selection *selection)
{
    size_t count = selection_rule_count(selection);
    for (size_t index = 0; index < count; index++) {
        if (!selection_rule_at(selection, index)->excludes) {
            print_line(
                "%s: %zu rule%s, well formed. Name a binary after it to see what each selects.",
                path, count, count == 1 ? "" : "s");
            return STATUS_SUCCESS;
        }
    }
    print_line("%s: no rule selects anything; add a function's name, or `*`.", path);
    return STATUS_FINDING;
}

static int check(char **operands, GError **error)
{
    if (!*operands) {
        fail(error, "name a selection file, as in `selprof check hot.sel ./prog`");
        return STATUS_ERROR;
    }
    g_autoptr(Selection) selection = command_read_selection(operands[0], error);
    if (selection && !operands[1])
        return check_alone(operands[0], selection);
    struct inventory *inventory = selection ? inventory_read(operands + 1, error) : NULL;
    if (!inventory)
        return STATUS_ERROR;
    int status = check_binaries(operands[0], selection, inventory);
    inventory_free(inventory);
    return status;
}

const struct command check_command = {
    .name = "check",
    .operands = "FILE [BINARY...]",
    .summary = "Tell what each rule of a selection file did in the built program",
    .details = "A BINARY is an executable, a library, an object or an archive. The status is 1 if\n"
               "a rule failed, or if a binary was built with a different selection.\n\n"
               "Example:\n"
               "  selprof check hot.sel ./prog libengine.so\n",
    .options =
        (const GOptionEntry[]){
            {"all", 'a', 0, G_OPTION_ARG_NONE, &list_all, "List every function, by its whole name",
             NULL},
            {0},
        },
    .run = check,
};
