#include "cli/formats/common/fields.h"

#include <math.h>

#include "cli/base/text.h"
#include "cli/model/values.h"

json_t *fields_text(const char *bytes)
{
    g_autofree char *valid = text_valid(bytes ? bytes : "");
    return json_string_nocheck(valid);
}

json_t *fields_texts(const GPtrArray *all)
{
    json_t *array = json_array();
    for (guint index = 0; index < all->len; index++)
        json_array_append_new(array, fields_text(all->pdata[index]));
    return array;
}

json_t *fields_time(double ns)
{
    return isnan(ns) ? json_null() : json_integer(llround(fmin(ns, 0x1p62)));
}

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

json_t *fields_job(const struct job *job)
{
    return job ? json_integer(job->number) : json_null();
}

json_t *fields_rank(struct process_identity where)
{
    return where.job ? json_integer(where.rank) : json_null();
}

json_t *fields_of_group(const struct aggregate *group, enum grouping grouping)
{
    json_t *fields = json_object();
    set(fields, "job", fields_job(group->where.job));
    set(fields, "rank", fields_rank(group->where));
    set(fields, "host", fields_text(group->where.host));
    set(fields, "pid", json_integer(group->where.pid));
    if (grouping == GROUP_BY_THREAD)
        set(fields, "tid", json_integer(group->tid));
    set(fields, grouping == GROUP_BY_THREAD ? "thread" : "program", fields_text(group->name));
    return fields;
}

json_t *fields_of_row(const struct row *row)
{
    struct function *function = row->function;
    unsigned flags = row->sums.flags;
    json_t *fields = json_object();
    set(fields, "name", fields_text(function_name(function)));
    set(fields, "symbol", fields_text(function->symbol));
    set(fields, "file", fields_text(function->file));
    set(fields, "line", json_integer(function->line));
    set(fields, "mode", fields_text(selection_mode_name(function->mode)));
    set(fields, "calls", json_integer(row->sums.calls));
    set(fields, "unwound", json_integer(row->unwound));
    set(fields, "open", json_integer(row->open));
    set(fields, "total_ns", fields_time(row->sums.total_ns));
    set(fields, "self_ns", fields_time(row->sums.self_ns));
    set(fields, "error_ns", fields_time(ceil(row->error_ns)));
    set(fields, "self_error_ns", fields_time(ceil(row->self_error_ns)));
    set(fields, "running_error_ns", fields_time(ceil(row->running_error_ns)));
    set(fields, "self_running_error_ns", fields_time(ceil(row->self_running_error_ns)));
    set(fields, "mean_ns", fields_time(row->mean_ns));
    set(fields, "min_ns", fields_time(row->min_ns));
    set(fields, "p50_ns", fields_time(row->p50_ns));
    set(fields, "p90_ns", fields_time(row->p90_ns));
    set(fields, "p99_ns", fields_time(row->p99_ns));
    set(fields, "max_ns", fields_time(row->max_ns));
    set(fields, "brief_calls", json_integer(row->brief_calls));
    set(fields, "counted_calls", json_integer(row->counted_calls));
    set(fields, "sampled", json_boolean(flags & FLAG_SAMPLED));
    set(fields, "approximate", json_boolean(flags & FLAG_APPROXIMATE));
    set(fields, "recursive", json_boolean(flags & FLAG_RECURSIVE));
    set(fields, "merged", json_boolean(flags & FLAG_MERGED));
    set(fields, "optimised", json_boolean(flags & FLAG_OPTIMISED));
    set(fields, "too_short", json_boolean(flags & FLAG_TOO_SHORT));
    set(fields, "running_ns", fields_time(row->sums.running_ns));
    set(fields, "self_running_ns", fields_time(row->sums.self_running_ns));
    set(fields, "stddev_ns", fields_time(row->stddev_ns));
    set(fields, "switched_off", json_boolean(flags & FLAG_SWITCHED_OFF));
    set(fields, "kind", fields_text(function_kind_name(function)));
    return fields;
}

json_t *fields_of_value(const struct row *value)
{
    static const char *const keys[] = {"calls",  "total_ns", "self_ns", "mean_ns", "stddev_ns",
                                       "min_ns", "p50_ns",   "p90_ns",  "p99_ns",  "max_ns"};
    g_autoptr(json_t) all = fields_of_row(value);
    json_t *fields = json_pack("{so}", "value", fields_text(values_text(value)));
    for (unsigned key = 0; key < G_N_ELEMENTS(keys); key++)
        json_object_set(fields, keys[key], json_object_get(all, keys[key]));
    return fields;
}

json_t *fields_of_team(const struct team *team)
{
    return json_pack("{sI sf so so so so so sI sf}", "runs", (json_int_t)team->runs, "threads",
                     team_size(team), "elapsed_ns", fields_time(team->elapsed_ns), "work_ns",
                     fields_time(team->work_ns), "wait_ns", fields_time(team_wait_ns(team)),
                     "min_work_ns", fields_time(team->min_work_ns), "max_work_ns",
                     fields_time(team->max_work_ns), "max_tid", (json_int_t)team->max_tid,
                     "imbalance", team_imbalance(team));
}

const char *const fields_spread_keys[SPREAD_FIGURES] = {"calls", "total_ns", "self_ns"};

static json_t *fields_of_range(const struct cohort *cohort, const struct range *range, bool is_time)
{
    double mean = range_mean(cohort, range);
    return json_pack("{so so so so so so so so so so}", "min", fields_time(range->min), "mean",
                     is_time ? fields_time(mean) : json_real(mean), "max", fields_time(range->max),
                     "imbalance", json_real(range_imbalance(cohort, range)), "min_rank",
                     fields_rank(range->min_at), "max_rank", fields_rank(range->max_at), "min_host",
                     fields_text(range->min_at.host), "max_host", fields_text(range->max_at.host),
                     "min_pid", json_integer(range->min_at.pid), "max_pid",
                     json_integer(range->max_at.pid));
}

json_t *fields_of_spread(const struct cohort *cohort, const struct function *function)
{
    const struct spread *spread = cohort_spread(cohort, function);
    json_t *fields = json_object();
    for (unsigned figure = 0; figure < SPREAD_FIGURES; figure++) {
        bool is_time = figure != SPREAD_CALLS;
        bool is_measured = spread && !(is_time && function->mode == SELECTION_COUNT);
        json_object_set_new(fields, fields_spread_keys[figure],
                            is_measured ? fields_of_range(cohort, &spread->ranges[figure], is_time)
                                        : json_null());
    }
    return fields;
}
