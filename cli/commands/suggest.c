#include "cli/commands/command.h"
#include "cli/commands/options.h"
#include "cli/formats/terminal/page.h"
#include "cli/load/load.h"
#include "cli/suggest/suggestion.h"

#define RULE_WIDTH 44

static char *budget_text = "5%";

static void print_rules(const struct model *model, const struct suggestion *suggestion,
                        const GArray *candidates, const char *lead)
{
    enum time_kind time = aggregate_work_kind(model->whole);
    double whole_ns = aggregate_work_ns(model->whole);
    for (guint index = 0; index < candidates->len; index++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, index);
        const struct sums *sums = &candidate->row->sums;
        const char *rule = candidate->rule->text;
        bool is_timed = candidate->is_hot && suggestion->hot_mode == SELECTION_TIME;
        g_autofree char *name = text_printable(function_name(candidate->row->function));
        g_autofree char *line = rule ? g_strconcat(lead, rule, is_timed ? " time" : "", NULL)
                                     : g_strconcat("# no rule selects ", name, NULL);
        double waiting_ns = sums_total(sums, TIME_WAITING);
        printf("%-*s  # total %6s, self %6s, cost %5s, %s call%s%s\n", RULE_WIDTH, line,
               text_share(sums_total(sums, time), whole_ns).text,
               text_share(sums_self(sums, time), whole_ns).text,
               text_share(candidate->price_ns, suggestion->plain_ns).text,
               text_count(sums->calls).text, sums->calls == 1 ? "" : "s",
               waiting_ns > sums->running_ns ? text_duration(", waits ", waiting_ns).text : "");
    }
}

static void print_suggestion(const struct model *model, const struct suggestion *suggestion,
                             double budget)
{
    g_autofree char *source = text_printable(model->sources->pdata[0]);
    printf("# Suggested by selprof from %s, for an overhead within %g%%.\n", source, budget * 100);
    printf("# It selects %u of %u functions, which themselves took %s of the survey's %stime.\n",
           suggestion->chosen->len, model->whole->rows->len,
           text_share(suggestion->covered_ns, aggregate_work_ns(model->whole)).text,
           aggregate_has_running(model->whole) ? "processor " : "");
    printf("# Their probes should cost under %.1f%%; the rest of the budget is a margin.\n",
           floor(1000 * suggestion->price_ns / suggestion->plain_ns + 1) / 10);
    double upkeep_ns = aggregate_upkeep_ns(model->whole), work_ns = aggregate_work_ns(model->whole);
    if (model->process_count > 1 && upkeep_ns > budget * work_ns)
        printf("# That leaves out starting and forking, which no selection avoids. With sampling,\n"
               "# they took %s of the survey's time.\n",
               text_share(upkeep_ns, work_ns).text);
    putchar('\n');
    print_rules(model, suggestion, suggestion->chosen, "");
    if (suggestion->too_costly->len) {
        puts("\n# Next best, but too costly. Their time will show as their callers' own.");
        print_rules(model, suggestion, suggestion->too_costly, "# ");
    }
}

static int suggest(char **paths, GError **error)
{
    double budget;
    g_autoptr(Model) model = options_percentage("--budget", budget_text, &budget, error)
                                 ? load_model(paths, &(struct request){0}, error)
                                 : NULL;
    if (!model)
        return STATUS_ERROR;

    struct suggestion suggestion = suggestion_make(model, budget);
    if (suggestion.chosen->len)
        print_suggestion(model, &suggestion, budget);
    else if (suggestion.too_costly->len)
        fail(error,
             "no function's probes fit a budget of %g%%; raise --budget, or survey a longer run",
             budget * 100);
    else
        fail(error, "the run has no times to choose by; survey the program with `selprof run "
                    "--survey`, or build it with a selection of just `*`");
    suggestion_clear(&suggestion);
    fflush(stdout);
    page_write_notes(stderr, &(struct view){.model = model});
    return *error ? STATUS_ERROR : STATUS_SUCCESS;
}

const struct command suggest_command = {
    .name = "suggest",
    .operands = "[PATH...]",
    .summary = "Print a selection that covers where a survey run's time went",
    .details = "A survey is a run by `selprof run --survey`, or one built with the selection `*`.\n"
               "PATH is as for `selprof report`.\n\n"
               "Example:\n"
               "  selprof suggest --budget 2% > hot.sel\n",
    .options =
        (const GOptionEntry[]){
            {"budget", 0, 0, G_OPTION_ARG_FILENAME, &budget_text,
             "The most that the probes may add to the processor time (default: 5%)", "PERCENT"},
            OPTIONS_OF_FIRMWARE,
            {0},
        },
    .run = suggest,
};
