/* One JSON object. It is written a line at a time, so that it is never whole in memory. */
#include "abi/firmware.h"
#include "cli/base/text.h"
#include "cli/formats/common/format.h"
#include "cli/formats/common/metrics.h"
#include "cli/formats/common/notes.h"
#include "cli/model/board.h"
#include "cli/model/slowest.h"
#include "cli/model/values.h"

#define JSON_FORMAT 1

/* These two take over the value. */
static void write_element(FILE *out, unsigned index, json_t *value)
{
    fputs(index ? ",\n  " : "\n  ", out);
    json_dumpf(value, out, JSON_ENCODE_ANY);
    json_decref(value);
}

static void write_members(FILE *out, json_t *object)
{
    json_dumpf(object, out, JSON_EMBED);
    json_decref(object);
}

/* `numbers` gives a listed row's index + 1. An edge is left out unless both its ends are listed. */
static void write_edges(FILE *out, const GPtrArray *metrics, const struct aggregate *aggregate,
                        GHashTable *numbers)
{
    fputs(",\n \"edges\": [", out);
    for (guint index = 0, written = 0; index < aggregate->edges->len; index++) {
        const struct edge *edge = aggregate->edges->pdata[index];
        json_int_t caller = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, edge->caller));
        json_int_t callee = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, edge->callee));
        if (!callee || (edge->caller && !caller))
            continue;
        json_t *fields = json_pack(
            "{so sI sI so so}", "caller", caller ? json_integer(caller - 1) : json_null(), "callee",
            callee - 1, "calls", (json_int_t)edge->sums.calls, "total_ns",
            fields_time(edge->sums.total_ns), "running_ns", fields_time(edge->sums.running_ns));
        if (metrics->len)
            json_object_set_new(fields, "metrics", metrics_fields(metrics, edge->sums.metrics, 1));
        write_element(out, written++, fields);
    }
    putc(']', out);
}

/* It is written by hand, as a report may have a hundred buckets for each function. */
static void write_histogram(FILE *out, const struct histogram *histogram)
{
    fputs(histogram ? ", \"histogram\": [" : ", \"histogram\": null", out);
    if (!histogram)
        return;
    const char *separator = "{";
    for (unsigned bucket = 0; bucket < SELPROF_ROWS * SELPROF_ROW_BUCKETS; bucket++) {
        const struct histogram_bucket *row = histogram->rows[bucket / SELPROF_ROW_BUCKETS];
        if (!row || !row[bucket % SELPROF_ROW_BUCKETS].weight)
            continue;
        fputs(separator, out);
        separator = ", {";
        fputs("\"from_ns\":", out);
        text_put_number(out, ' ', selprof_bucket_start(bucket));
        fputs(", \"to_ns\":", out);
        text_put_number(out, ' ', selprof_bucket_start(bucket + 1));
        fputs(", \"calls\":", out);
        text_put_number(out, ' ', fmin(row[bucket % SELPROF_ROW_BUCKETS].weight, 0x1p62));
        putc('}', out);
    }
    putc(']', out);
}

static json_t *list_values(const struct view *view, const struct row *owner)
{
    json_t *list = json_array();
    g_autoptr(GPtrArray) rows = values_rows(owner, &view->query);
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        json_t *fields = fields_of_value(row);
        json_object_set_new(fields, "metrics",
                            metrics_fields(view->model->metrics, row->sums.metrics, 1));
        json_array_append_new(list, fields);
    }
    return list;
}

static void write_callees(FILE *out, const GArray *callees)
{
    fputs(", \"callees\": [", out);
    for (guint index = 0; index < callees->len; index++) {
        const struct slow_callee *callee = &g_array_index(callees, struct slow_callee, index);
        write_element(out, index,
                      json_pack("{so si so so}", "name",
                                fields_text(function_name(callee->function)), "depth",
                                (int)callee->depth, "offset_ns", fields_time(callee->start_ns),
                                "duration_ns", fields_time(callee->duration_ns)));
    }
    putc(']', out);
}

static void write_text(FILE *out, const char *key, const char *bytes)
{
    g_autoptr(json_t) text = bytes ? fields_text(bytes) : json_null();
    fputs(key, out);
    json_dumpf(text, out, JSON_ENCODE_ANY);
}

/* By hand too, as every function has some. */
static void write_slowest(FILE *out, const struct model *model, const GArray *slowest)
{
    fputs(", \"slowest\": [", out);
    for (guint index = 0; slowest && index < slowest->len; index++) {
        const struct slow_call *call = &g_array_index(slowest, struct slow_call, index);
        fputs(index ? ", {\"duration_ns\":" : "{\"duration_ns\":", out);
        text_put_number(out, ' ', text_whole_ns(call->duration_ns));
        fputs(", \"start_ns\":", out);
        text_put_number(out, ' ', text_whole_ns(slowest_start(model, call)));
        fputs(isnan(call->waiting_ns) ? ", \"waiting_ns\": null" : ", \"waiting_ns\":", out);
        if (!isnan(call->waiting_ns))
            text_put_number(out, ' ', text_whole_ns(call->waiting_ns));
        fputs(call->knows_process ? ", \"pid\":" : ", \"pid\": null", out);
        if (call->knows_process)
            text_put_number(out, ' ', call->where.pid);
        fputs(", \"tid\":", out);
        text_put_number(out, ' ', call->tid);
        write_text(out, ", \"thread\": ", call->thread_name);
        write_text(out, ", \"value\": ", call->value);
        write_text(out, ", \"caller\": ",
                   call->callers->len ? function_name(call->callers->pdata[0]) : NULL);
        if (call->callees)
            write_callees(out, call->callees);
        putc('}', out);
    }
    putc(']', out);
}

static void write_aggregate(FILE *out, const struct view *view, const struct aggregate *aggregate)
{
    fputs(",\n ", out);
    write_members(
        out, json_pack("{sI so so so so}", "thread_count", (json_int_t)aggregate->thread_count,
                       "elapsed_ns", fields_time(aggregate->elapsed_ns), "busy_ns",
                       fields_time(aggregate->busy_ns), "cpu_ns", fields_time(aggregate->cpu_ns),
                       "overhead_ns", fields_time(aggregate->overhead_ns)));

    g_autoptr(GPtrArray) rows = query_rows(&view->query, aggregate);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    fputs(",\n \"functions\": [", out);
    for (guint index = 0; index < rows->len; index++) {
        const struct row *row = rows->pdata[index];
        const GPtrArray *names = view->model->metrics;
        json_t *fields = fields_of_row(row);
        json_object_set_new(fields, "metrics", metrics_fields(names, row->sums.metrics, 1));
        if (row->team)
            json_object_set_new(fields, "team", fields_of_team(row->team));
        if (view->model->firmware_count)
            json_object_set_new(fields, "max_running_ns", fields_time(row->max_running_ns));
        if (names->len)
            json_object_set_new(fields, "unmeasured", metrics_shortfalls(names, row->sums.metrics));
        if (row->function->by) {
            json_object_set_new(fields, "by", fields_text(row->function->by));
            json_object_set_new(fields, "values",
                                row->shares_durations ? json_null() : list_values(view, row));
        }
        fputs(index ? ",\n  {" : "\n  {", out);
        write_members(out, fields);
        if (aggregate == view->model->whole) {
            write_histogram(out, row->durations);
            write_slowest(out, view->model, row->slowest);
        }
        putc('}', out);
        g_hash_table_insert(numbers, rows->pdata[index], GUINT_TO_POINTER(index + 1));
    }
    putc(']', out);
    write_edges(out, view->model->metrics, aggregate, numbers);
}

static void write_groups(FILE *out, const struct view *view)
{
    const struct model *model = view->model;
    fprintf(out, ",\n \"%s\": [", model->grouping == GROUP_BY_THREAD ? "threads" : "processes");
    for (guint index = 0; index < model->groups->len; index++) {
        fputs(index ? ",\n{" : "\n{", out);
        const struct aggregate *group = model->groups->pdata[index];
        write_members(out, fields_of_group(group, model->grouping));
        if (group->process_count)
            fprintf(out, ", \"process_count\": %u", group->process_count);
        write_aggregate(out, view, group);
        putc('}', out);
    }
    putc(']', out);
}

static void write_jobs(FILE *out, const GPtrArray *jobs)
{
    fputs(",\n \"jobs\": [", out);
    for (guint index = 0; index < jobs->len; index++) {
        const struct job *job = jobs->pdata[index];
        g_autoptr(GArray) missing = job_missing_ranks(job);
        json_t *runs = json_array();
        for (guint each = 0; each < missing->len; each++) {
            struct rank_run run = g_array_index(missing, struct rank_run, each);
            json_array_append_new(runs,
                                  json_pack("[II]", (json_int_t)run.first, (json_int_t)run.last));
        }
        write_element(out, index,
                      json_pack("{so sI sI so}", "job", fields_job(job), "rank_count",
                                (json_int_t)job->rank_count, "host_count",
                                (json_int_t)g_hash_table_size(job->hosts), "missing_ranks", runs));
    }
    putc(']', out);
}

static void write_tasks(FILE *out, const GArray *tasks)
{
    fputs(",\n \"tasks\": [", out);
    for (guint index = 0; index < tasks->len; index++) {
        const struct board_task *task = &g_array_index(tasks, struct board_task, index);
        write_element(out, index,
                      json_pack("{so so}", "name", fields_text(task->name), "cpu_ns",
                                fields_time(task->cpu_ns)));
    }
    putc(']', out);
}

static void write_spreads(FILE *out, const struct view *view)
{
    const struct model *model = view->model;
    g_autoptr(GPtrArray) rows = query_rows(&view->query, model->whole);
    fputs(",\n \"spreads\": [", out);
    for (guint each = 0, written = 0; each <= model->jobs->len; each++) {
        const struct job *job = each < model->jobs->len ? model->jobs->pdata[each] : NULL;
        const struct cohort *cohort = job ? &job->cohort : model->standalone;
        for (guint index = 0; index < rows->len; index++) {
            struct function *function = ((struct row *)rows->pdata[index])->function;
            if (!cohort_spread(cohort, function))
                continue;
            json_t *fields = json_pack(
                "{so sI so sI}", "job", fields_job(job), "function", (json_int_t)index, "name",
                fields_text(function_name(function)), "members", (json_int_t)cohort->member_count);
            g_autoptr(json_t) spread = fields_of_spread(cohort, function);
            json_object_update(fields, spread);
            write_element(out, written++, fields);
        }
    }
    putc(']', out);
}

static bool json_write(FILE *out, const struct view *view, GError **error G_GNUC_UNUSED)
{
    const struct model *model = view->model;
    g_autoptr(GPtrArray) notes = notes_of_run(view);
    putc('{', out);
    write_members(
        out, json_pack("{si so so si sb sb so}", "format", JSON_FORMAT, "programs",
                       fields_texts(model->programs), "sources", fields_texts(model->sources),
                       "process_count", (int)model->process_count, "merged_paths",
                       model->merged_count > 0, "incomplete",
                       model->incomplete_count || model->lost_count || model->firmware.lost_calls ||
                           model->firmware.flags &
                               (SELPROF_FIRMWARE_FULL | SELPROF_FIRMWARE_UNPRIVILEGED),
                       "notes", fields_texts(notes)));
    if (model->window_ns)
        fprintf(out, ",\n \"window_ns\": %.0f", model->window_ns);
    write_aggregate(out, view, model->whole);
    write_jobs(out, model->jobs);
    if (model->board->tasks->len)
        write_tasks(out, model->board->tasks);
    if (model->grouping == GROUP_BY_PROCESS)
        write_spreads(out, view);
    if (model->grouping != GROUP_NONE)
        write_groups(out, view);

    fputs(",\n \"unmatched_rules\": [", out);
    for (guint index = 0; index < model->unmatched_rules->len; index++) {
        const struct unmatched_rule *rule =
            &g_array_index(model->unmatched_rules, struct unmatched_rule, index);
        write_element(out, index,
                      json_pack("{so sI so}", "file", fields_text(rule->path), "line",
                                (json_int_t)rule->line, "text", fields_text(rule->text)));
    }
    fputs("]}\n", out);
    return true;
}

const struct format json_format = {
    .name = "json",
    .extension = ".json",
    .write = json_write,
    .shows_rows_alone = true,
    .holds_notes = true,
};
