#include "cli/formats/common/notes.h"

#include <string.h>

#include "abi/catalog.h"
#include "cli/formats/common/board_notes.h"
#include "cli/formats/common/metrics.h"
#include "cli/model/job.h"
#include "cli/model/timeline.h"
#include "selection/names/name.h"

#define MOST_RUNS_LISTED 8
#define LEAST_UNPLACED_SHARE 0.05

static void note(GPtrArray *notes, unsigned count, const char *one, const char *several,
                 const char *rest)
{
    if (count)
        g_ptr_array_add(notes,
                        g_strdup_printf("%u %s %s", count, count == 1 ? one : several, rest));
}

static void note_metric(GPtrArray *notes, struct metric_sum sum)
{
    if (!metric_falls_short(sum))
        return;
    g_ptr_array_add(notes,
                    g_strdup_printf("The metric %s %s: %s.", sum.name,
                                    sum.measured ? "lacks some calls (> or n/a)" : "is unavailable",
                                    metric_reason(sum)));
}

static void note_missing_ranks(GPtrArray *notes, const struct model *model, const struct job *job)
{
    g_autoptr(GArray) missing = job_missing_ranks(job);
    if (!job->has_count && job->rank_count == 1)
        g_ptr_array_add(
            notes,
            g_strdup("This is rank 0 of a job whose launcher did not tell its size, so other ranks "
                     "may be missing. To gather them, start the launcher with `selprof run`."));
    if (!missing->len)
        return;
    uint64_t count = job->rank_count - g_hash_table_size(job->ranks);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " ranks", count,
                    job->rank_count);
    if (model->jobs->len > 1)
        g_string_append_printf(text, " of job %u", job->number);
    g_string_append_printf(text, " %s missing, and not in any figure:", count == 1 ? "is" : "are");
    for (guint index = 0; index < MIN(missing->len, MOST_RUNS_LISTED); index++) {
        struct rank_run run = g_array_index(missing, struct rank_run, index);
        g_string_append_printf(text, run.first < run.last ? "%s %u-%u" : "%s %u", index ? "," : "",
                               run.first, run.last);
    }
    g_string_append_printf(text,
                           "%s. Such a rank has not started, has no probes, or wrote to another "
                           "folder or its host's own disk: name that folder too.",
                           missing->len > MOST_RUNS_LISTED ? " and more" : "");
    g_ptr_array_add(notes, g_string_free(text, false));
}

static bool includes_any(const struct view *view)
{
    const GPtrArray *rows = view->model->whole->rows;
    for (guint index = 0; index < rows->len; index++)
        if (query_includes(&view->query, ((struct row *)rows->pdata[index])->function))
            return true;
    return false;
}

static void note_size_limit(GPtrArray *notes, const struct model *model)
{
    note(notes, model->merged_count, "profile", "profiles",
         "came near the size limit, and later call paths were merged. Merging keeps counts and "
         "direct callers, but blurs the tree. Raise " SELPROF_SIZE_VARIABLE
         ", or select fewer functions.");
    const char *lack = NULL;
    if (model->profile_flags & SELPROF_PROFILE_LACKS_CALLERS)
        lack =
            "Space ran so short that some calls were only counted, with no time and no caller (c).";
    else if (model->profile_flags & SELPROF_PROFILE_LACKS_TIMES)
        lack = "The size limit was reached, and some calls were only counted (c).";
    else if (model->profile_flags & SELPROF_PROFILE_LACKS_HISTOGRAMS)
        lack = "Some functions have no percentiles, to leave space for call paths. A "
               "higher " SELPROF_SIZE_VARIABLE " keeps them.";
    if (lack)
        g_ptr_array_add(notes, g_strdup(lack));
}

/* A comparison has many runs, and its notes are written as Markdown, so they name no function. */
static void note_flagged(GPtrArray *notes, const struct view *view, enum flag flag,
                         const char *start)
{
    const struct model *model = view->model;
    const struct row *longest = NULL;
    unsigned count = 0;
    for (guint index = 0; index < model->whole->rows->len; index++) {
        const struct row *row = model->whole->rows->pdata[index];
        if (row->sums.flags & flag && (!count++ || row->sums.total_ns > longest->sums.total_ns))
            longest = row;
    }
    if (count && view->comparison)
        g_ptr_array_add(notes, g_strdup_printf("%s the functions that a report names.", start));
    else if (count == 1)
        g_ptr_array_add(notes, g_strdup_printf("%s %s.", start, function_name(longest->function)));
    else if (count)
        g_ptr_array_add(notes, g_strdup_printf("%s %s and %u more.", start,
                                               function_name(longest->function), count - 1));
}

/* A wrapper can lead the table only because its callees are off, so the note names one to select.
 */
static void note_survey(GPtrArray *notes, const struct view *view)
{
    const GPtrArray *rows = view->model->whole->rows;
    enum time_kind time = aggregate_work_kind(view->model->whole);
    const struct row *largest = NULL;
    unsigned switched_off = 0;
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        switched_off += !!(row->sums.flags & FLAG_SWITCHED_OFF);
        if (row->switched_off_callee &&
            (!largest || sums_self(&row->sums, time) > sums_self(&largest->sums, time)))
            largest = row;
    }
    g_autoptr(GString) text =
        g_string_new("switched off by the survey, so self times include such callees");
    if (largest && !view->comparison) {
        g_autofree char *callee = name_short(function_name(largest->switched_off_callee));
        g_autofree char *caller = name_short(function_name(largest->function));
        g_string_append_printf(text, ". For one, the time of %s is in %s", callee, caller);
    }
    g_string_append(text, ". `selprof run --select FILE` times those that FILE names.");
    note(notes, switched_off, "hot function was", "hot functions were", text->str);
}

GPtrArray *notes_of_run(const struct view *view)
{
    const struct model *model = view->model;
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    unsigned skipped = 0, unknown = 0;
    for (guint index = 0; index < model->functions->all->len; index++) {
        const struct function *function = model->functions->all->pdata[index];
        skipped +=
            function->skip_reason && strcmp(function->skip_reason, SELPROF_SKIPPED_HOOK) != 0;
        unknown += function->unknown;
    }
    for (guint index = 0; !model_is_live_window(model) && index < model->jobs->len; index++)
        note_missing_ranks(notes, model, model->jobs->pdata[index]);
    note(notes, model->incomplete_count, "profile is", "profiles are",
         "incomplete: the file could not grow, and some calls are missing. Free some disk space, "
         "raise the file size limit, or select fewer functions.");
    note(notes, model->lost_count, "forked process is", "forked processes are",
         "missing, and not in any figure: no profile could be made. The program said why on "
         "standard error.");
    board_notes_add(notes, model);
    note_size_limit(notes, model);
    if (model->unplaced_share > LEAST_UNPLACED_SHARE)
        g_ptr_array_add(
            notes, g_strdup_printf("Fibers switched unseen, so up to %.0f%% of the running time "
                                   "may be with the wrong one. "
                                   "Totals are not affected. Select the function that switches.",
                                   MIN(model->unplaced_share, 1) * 100));
    note_flagged(notes, view, FLAG_STARVED,
                 "The sampler got no processor while the program ran, so a few clocked calls "
                 "stand for all, and a rare long call may be missing. Leave a processor free, or "
                 "add `time` to the rules of");
    note_flagged(notes, view, FLAG_DISPUTED,
                 "Samples show far less time than the clocked calls, and the error spans both. To "
                 "settle it, add `time` to the rules of");
    note_survey(notes, view);
    if (!model_is_live_window(model))
        note(notes, model->running_count, "process is", "processes are",
             "still running. Open calls are timed up to now.");
    note(notes, model->unfinished_count, "process", "processes",
         "had not called exit() (killed, ended by _exit or exec, or running out of sight). Open "
         "calls are timed as far as is known.");
    for (guint index = 0; index < model->metrics->len; index++)
        note_metric(notes, metrics_find(model->all_metrics, model->metrics->pdata[index]));
    unsigned overrun = 0;
    for (guint index = 0; index < model->tracks->len; index++)
        overrun += ((struct track *)model->tracks->pdata[index])->overrun;
    note(notes, overrun, "thread", "threads",
         "made more traced calls than a profile keeps, so the timeline has only the latest, "
         "and the slowest with their callees. Trace fewer functions to see further back.");
    note(notes, model->blank_count, "blank file was", "blank files were",
         "left out: the process was stopped while starting.");
    note(notes, skipped, "selected function", "selected functions",
         "could not be probed. `selprof check SELECTION BINARY` says why.");
    note(notes, unknown, "function has", "functions have",
         "calls but no name: the process ended while loading a library, or the file is damaged.");

    for (guint index = 0; index < model->selection_errors->len; index++)
        g_ptr_array_add(notes,
                        g_strconcat("The recorded selection cannot be read, so its unmatched "
                                    "rules are not listed: ",
                                    model->selection_errors->pdata[index], NULL));
    if (model->inseparable_threads)
        note(notes, model->inseparable_threads, "thread is", "threads are",
             "left out, as --thread cannot tell them from others whose figures are merged with "
             "theirs. Give a name that --by thread shows for them.");
    else if (!scope_is_whole(&model->scope) && !model->whole->thread_count)
        g_ptr_array_add(notes, g_strdup(model->scope.under
                                            ? "--under matches no timed function that ran here. It "
                                              "takes a whole name or a glob, such as '*parse*'."
                                            : "--thread matches no thread of this run. --by thread "
                                              "lists their names and numbers."));
    else if (view->query.only && !includes_any(view))
        g_ptr_array_add(notes, g_strdup("--only matches no function of this run. It takes "
                                        "a whole name or a glob, such as '*parse*'."));
    return notes;
}
