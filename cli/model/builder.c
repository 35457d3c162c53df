#include "cli/model/builder.h"

#include <math.h>

#include "cli/model/aggregate.h"
#include "cli/model/board.h"
#include "cli/model/groups.h"
#include "cli/model/job.h"
#include "cli/model/path_suffix.h"
#include "cli/model/scope.h"
#include "cli/model/timeline.h"
#include "cli/model/unmatched.h"

static void clear_rule(void *pointer)
{
    g_free(((struct unmatched_rule *)pointer)->text);
}

struct model *model_new(const struct request *request)
{
    struct model *model = g_new0(struct model, 1);
    model->folds_threads = request->grouping == GROUP_BY_FIRST_THREADS;
    model->grouping = model->folds_threads ? GROUP_BY_THREAD : request->grouping;
    model->detail = request->detail;
    model->scope = request->scope;
    model->under_matches = g_hash_table_new(NULL, NULL);
    model->kept_rows = request->kept_rows;
    model->functions = functions_new();
    model->whole = aggregate_new();
    model->board = board_new();
    model->groups = g_ptr_array_new_with_free_func((GDestroyNotify)aggregate_free);
    model->jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    model->standalone = g_new0(struct cohort, 1);
    model->tracks = g_ptr_array_new_with_free_func((GDestroyNotify)track_free);
    model->unmatched_rules = g_array_new(false, false, sizeof(struct unmatched_rule));
    g_array_set_clear_func(model->unmatched_rules, clear_rule);
    model->sources = g_ptr_array_new_with_free_func(g_free);
    model->programs = g_ptr_array_new_with_free_func(g_free);
    model->metrics = g_ptr_array_new();
    model->selection_errors = g_ptr_array_new_with_free_func(g_free);
    return model;
}

void model_free(struct model *model)
{
    g_hash_table_unref(model->under_matches);
    aggregate_free(model->whole);
    board_free(model->board);
    g_ptr_array_unref(model->groups);
    g_ptr_array_unref(model->jobs);
    cohort_clear(model->standalone);
    g_free(model->standalone);
    g_ptr_array_unref(model->tracks);
    g_array_unref(model->unmatched_rules);
    g_ptr_array_unref(model->sources);
    g_ptr_array_unref(model->programs);
    g_ptr_array_unref(model->metrics);
    metrics_free(model->all_metrics);
    g_ptr_array_unref(model->selection_errors);
    functions_free(model->functions);
    g_free(model);
}

/* The latest job is tried first; an earlier one comes back only if its file was still blank when
 * the files were put in order. */
static struct job *find_job(struct model *model, uint64_t id)
{
    GPtrArray *jobs = model->jobs;
    for (guint index = jobs->len; index--;)
        if (((struct job *)jobs->pdata[index])->id == id)
            return jobs->pdata[index];
    g_ptr_array_add(jobs, job_new(id, jobs->len + 1));
    return jobs->pdata[jobs->len - 1];
}

static struct process_identity locate(struct model *model, const struct selprof_header *header)
{
    struct job *job = header->rank.job ? find_job(model, header->rank.job) : NULL;
    if (job)
        job_add(job, header);
    return (struct process_identity){job, g_intern_string(header->host), header->rank.number,
                                     header->pid};
}

static void add_time(const struct merge *merge, struct aggregate *aggregate,
                     struct merged_times times)
{
    aggregate->elapsed_ns += merge->elapsed_ns;
    aggregate->busy_ns += busy_time(&merge->model->scope, merge->elapsed_ns, times.probed_ns);
    aggregate->cpu_ns += times.cpu_ns;
    aggregate->overhead_ns += times.upkeep_ns;
}

static void count_firmware(struct model *model, const struct profile_firmware *firmware)
{
    model->firmware_count++;
    model->firmware.lost_calls += firmware->lost_calls;
    model->firmware.flags |= firmware->flags;
    model->firmware.lacks_histograms |= firmware->lacks_histograms;
    model->firmware.needed_bytes = MAX(model->firmware.needed_bytes, firmware->needed_bytes);
    model->firmware.is_untimed |= firmware->is_untimed;
}

static void count_process(const struct merge *merge)
{
    struct model *model = merge->model;
    const struct selprof_header *header = &merge->profile->header;
    model->process_count += 1 + header->earlier_processes;
    if (merge->profile->firmware_start)
        count_firmware(model, &merge->profile->firmware);
    bool running = merge->profile->liveness == LIVENESS_RUNNING;
    model->running_count += running;
    bool unfinished = !running && !(header->flags & SELPROF_PROFILE_EXITED);
    model->unfinished_count += unfinished + header->earlier_unfinished;
    model->ended_unfinished_count +=
        (unfinished && merge->profile->liveness == LIVENESS_ENDED) + header->earlier_unfinished;
    model->lost_count += header->lost_children;
    model->unplaced_share =
        fmax(model->unplaced_share,
             header->unplaced_running * merge->calibration.ns_per_tick / merge->profile->cpu_ns);
    model->profile_flags |= header->flags;
    model->merged_count += !!(header->flags & SELPROF_PROFILE_MERGED);
    model->incomplete_count += !!(header->flags & SELPROF_PROFILE_INCOMPLETE);
    model->costs.clocked_ns = fmax(model->costs.clocked_ns, merge->calibration.costs.clocked_ns);
    model->costs.unclocked_ns =
        fmax(model->costs.unclocked_ns, merge->calibration.costs.unclocked_ns);
    model->costs.counted_ns = fmax(model->costs.counted_ns, merge->calibration.costs.counted_ns);
    if (!model->start_unix_ns || header->start_unix_ns < model->start_unix_ns)
        model->start_unix_ns = header->start_unix_ns;
    if (!g_ptr_array_find_with_equal_func(model->programs, header->program, g_str_equal, NULL))
        g_ptr_array_add(model->programs, g_strdup(header->program));
}

static void count_ended(struct aggregate *aggregate, const struct profile *profile)
{
    aggregate->ended_processes +=
        profile->header.earlier_processes + (profile->liveness == LIVENESS_ENDED);
}

static void add_process(const struct merge *merge, const GPtrArray *threads)
{
    struct model *model = merge->model;
    const struct profile *profile = merge->profile;
    struct aggregate *process =
        model->grouping == GROUP_BY_PROCESS ? groups_open(merge, NULL) : NULL;
    struct merged_times all = {0};
    for (guint index = 0; index < threads->len; index++) {
        const struct profile_thread *thread = threads->pdata[index];
        struct aggregate *own =
            model->grouping == GROUP_BY_THREAD ? groups_open(merge, thread) : NULL;
        struct merged_times times = merge_thread(merge, thread, own ? own : process);
        if (own)
            add_time(merge, own, times);
        if (model->detail == DETAIL_TIMELINE)
            timeline_add_thread(merge, thread);
        if (!profile->firmware_start || model->scope.under) /* its tasks take turns */
            all.probed_ns += times.probed_ns;
        all.cpu_ns += times.cpu_ns;
    }
    if (scope_is_whole(&model->scope)) {
        all.cpu_ns = profile->cpu_ns;
        all.upkeep_ns = profile->header.upkeep_ns;
    }
    if (process) {
        process->process_count += 1 + profile->header.earlier_processes;
        count_ended(process, profile);
        add_time(merge, process, all);
    }
    add_time(merge, model->whole, all);
}

/* NULL if there are none. */
static GHashTable *find_switched_off(const struct profile *profile)
{
    GHashTable *ids = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint index = 0; index < profile->switches->len; index++) {
        struct profile_switch *each =
            &g_array_index(profile->switches, struct profile_switch, index);
        uint32_t flags = each->record.flags;
        if (flags & SELPROF_SWITCH_WAS_TOO_HOT && !(flags & SELPROF_SWITCH_IS_ON))
            g_hash_table_add(ids, &each->function);
    }
    if (!g_hash_table_size(ids))
        g_clear_pointer(&ids, g_hash_table_unref);
    return ids;
}

double model_add(struct model *model, const struct profile *profile)
{
    struct calibration calibration = calibration_of(profile);
    g_autoptr(GHashTable) comparisons = extrapolation_compare(profile, &calibration);
    g_autoptr(GHashTable) switched_off = find_switched_off(profile);
    struct merge merge = {model,       profile,
                          calibration, outcome_end(profile),
                          0,           locate(model, &profile->header),
                          comparisons, switched_off};
    uint64_t ticks = merge.end - profile->header.start;
    merge.elapsed_ns = (ticks - MIN(ticks, profile->header.idle)) * merge.calibration.ns_per_tick;
    count_process(&merge);
    for (guint index = 0; index < profile->catalogs->len; index++)
        functions_add_catalog(model->functions, profile->catalogs->pdata[index]);
    functions_add_switches(model->functions, profile->switches);
    functions_find_duplicates(model->functions, profile->catalogs);

    count_ended(model->whole, profile);
    board_add(&merge);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint index = profile->threads->len; index--;)
        if (scope_has_thread(model, profile->threads->pdata[index]))
            g_ptr_array_add(threads, profile->threads->pdata[index]);
    if (threads->len || scope_is_whole(&model->scope))
        add_process(&merge, threads);
    else if (isnan(profile->cpu_ns))
        model->whole->cpu_ns = NAN;
    return merge.elapsed_ns;
}

void model_finish(struct model *model)
{
    GPtrArray *functions = model->functions->all;
    for (guint index = 0; scope_is_whole(&model->scope) && index < functions->len; index++) {
        struct function *function = functions->pdata[index];
        if (function_is_probed(function))
            aggregate_row(model->whole, function);
    }
    path_suffix_assign_all(model->functions);
    aggregate_finish(model->whole, &model->costs);
    groups_close(model);
    for (guint index = 0; index < model->whole->rows->len; index++)
        metrics_add(&model->all_metrics,
                    ((struct row *)model->whole->rows->pdata[index])->sums.metrics);
    metrics_list(model->metrics, model->all_metrics);
    unmatched_find(model);
}
