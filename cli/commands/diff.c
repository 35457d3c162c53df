#include <math.h>

#include "cli/commands/command.h"
#include "cli/commands/options.h"
#include "cli/commands/output.h"
#include "cli/diff/verdict.h"
#include "cli/formats/changes/changes.h"
#include "cli/load/load.h"
#include "cli/read/folder.h"

static char *format_name, *output, *limit_text, *top, **only;
static struct scope_options scope_options;

static bool add_run(struct comparison *comparison, enum side side, char *path,
                    const struct request *request, const struct query *query, GError **error)
{
    g_autoptr(Model) run = load_model((char *[]){path, NULL}, request, error);
    if (!run)
        return false;
    g_autoptr(GPtrArray) rows = query_rows(query, run->whole);
    comparison_add(comparison, side, run, rows);
    changes_add_notes(comparison, side, run);
    return true;
}

static bool add_side(struct comparison *comparison, enum side side, const struct request *request,
                     const struct query *query, GError **error)
{
    char *source = comparison->sides[side].source;
    g_autoptr(GPtrArray) runs = folder_runs(source);
    if (!runs->len) /* a profile, or a mistake for the loader to explain */
        return add_run(comparison, side, source, request, query, error);
    for (guint index = 0; index < runs->len; index++)
        if (!add_run(comparison, side, runs->pdata[index], request, query, error))
            return false;
    return true;
}

static int diff(char **operands, GError **error)
{
    if (g_strv_length(operands) != SIDES) {
        fail(error, "diff needs two paths, BEFORE and AFTER; for several runs a side, name the "
                    "folders that hold them");
        return STATUS_ERROR;
    }
    struct view view = {0};
    struct request request = {0};
    g_autoptr(Selection) under = NULL;
    double limit = NAN;
    const struct format *format = options_format(diff_formats, format_name, output, error);
    if (!format || !options_order(&view, top, NULL, error) ||
        !options_scope(&scope_options, &view, &request, &under, error) ||
        (limit_text && !options_percentage("--fail-over", limit_text, &limit, error)))
        return STATUS_ERROR;
    g_autoptr(Selection) selection = options_only(only, error);
    const struct query judged = {.only = selection};
    g_autoptr(Comparison) comparison =
        comparison_new(operands[SIDE_BEFORE], operands[SIDE_AFTER], view.query.time);
    if (*error || !add_side(comparison, SIDE_BEFORE, &request, &judged, error) ||
        !add_side(comparison, SIDE_AFTER, &request, &judged, error))
        return STATUS_ERROR;

    if (only && !comparison->changes->len)
        g_ptr_array_add(comparison->notes, g_strdup("--only matches no function of either side."));
    verdict_give_all(comparison, limit);
    if (limit_text && !comparison->tested_count) {
        fail(error,
             "--fail-over has nothing to judge: no function%s has a time on both sides; build "
             "both with one selection, and not only with `count`",
             only                             ? " that --only selects"
             : scope_is_whole(&request.scope) ? ""
                                              : " within --under and --thread");
        return STATUS_ERROR;
    }
    view.comparison = comparison;
    view.query.only = selection;
    if (!output_to(output, format, view, error))
        return STATUS_ERROR;
    return comparison->failed_count ? STATUS_FINDING : STATUS_SUCCESS;
}

const struct command diff_command = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .summary = "Tell which functions became slower or faster",
    .details =
        "Each side is a profile, a run's folder, or a folder of runs. It takes several runs\n"
        "a side to tell a change from noise; make five, in turns.\n\n"
        "Example:\n"
        "  for run in 1 2 3 4 5; do\n"
        "      SELPROF_OUT=before/$run old/prog; SELPROF_OUT=after/$run new/prog\n"
        "  done\n"
        "  selprof diff --fail-over 5% before after\n",
    .options =
        (const GOptionEntry[]){
            {"fail-over", 0, 0, G_OPTION_ARG_FILENAME, &limit_text,
             "End with status 1 if a function is slower by more than this", "PERCENT"},
            {"format", 'f', 0, G_OPTION_ARG_FILENAME, &format_name, NULL, "FORMAT"},
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, OPTIONS_OUTPUT_HELP, "FILE"},
            {"top", 0, 0, G_OPTION_ARG_FILENAME, &top, "List only the first N, but judge all", "N"},
            {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only,
             "Judge only what this rule selects; may be repeated", "PATTERN"},
            OPTIONS_OF_SCOPE(scope_options),
            {0},
        },
    .formats = diff_formats,
    .run = diff,
};
