#include "cli/model/groups.h"

#include "cli/model/aggregate.h"
#include "cli/model/job.h"
#include "cli/model/query.h"

#define MOST_THREADS_APART 256

static struct aggregate *open_rank(const struct model *model, struct process_identity where)
{
    const GPtrArray *groups = model->groups;
    struct aggregate *last =
        groups->len > model->closed_groups ? groups->pdata[groups->len - 1] : NULL;
    return last && last->where.job == where.job && last->where.rank == where.rank ? last : NULL;
}

static void copy_paths(struct aggregate *group, const struct aggregate *whole)
{
    for (guint index = 0; index < whole->paths->len; index++) {
        const struct call_path *path = whole->paths->pdata[index];
        struct call_path *parent = path->parent ? group->paths->pdata[path->parent->index] : NULL;
        struct row *row = aggregate_row(group, path->row->function);
        struct call_path *joined = aggregate_path(group, parent, row);
        sums_add(&joined->sums, &path->sums);
        joined->folded_calls += path->folded_calls;
    }
}

struct aggregate *groups_open(const struct merge *merge, const struct profile_thread *thread)
{
    struct model *model = merge->model;
    const struct profile *profile = merge->profile;
    bool is_rank = !thread && merge->where.job;
    struct aggregate *group = is_rank ? open_rank(model, merge->where) : NULL;
    if (group)
        return group;
    bool folds =
        model->folds_threads && !model->awaits_window && model->groups->len >= MOST_THREADS_APART;
    if (folds && model->groups->len > MOST_THREADS_APART)
        return model->groups->pdata[MOST_THREADS_APART];
    if (model_defers_paths(model))
        copy_paths(model->groups->pdata[0], model->whole);
    if (!model->awaits_window)
        groups_close(model);
    group = aggregate_new();
    g_ptr_array_add(model->groups, group);
    if (folds) {
        group->name = g_strdup("");
        group->is_remainder = true;
        return group;
    }
    group->name = g_strdup(thread ? thread->name : profile->header.program);
    g_autofree char *identity = profile_identity(profile);
    group->origin = is_rank ? g_strdup_printf("%" G_GUINT64_FORMAT " %u", profile->header.rank.job,
                                              merge->where.rank)
                            : g_strdup_printf("%s:%u", identity, thread ? thread->record : 0);
    group->where = merge->where;
    group->tid = thread ? thread->tid : 0;
    return group;
}

struct cohort *groups_cohort(const struct model *model, const struct aggregate *group)
{
    struct job *job = group->where.job;
    return job && job->rank_count > 1 ? &job->cohort : model->standalone;
}

void groups_close(struct model *model)
{
    GPtrArray *groups = model->groups;
    for (guint index = model->closed_groups; index < groups->len; index++) {
        struct aggregate *group = g_steal_pointer(&groups->pdata[index]);
        const struct job *job = group->where.job;
        aggregate_finish(group, &model->costs);
        if (model->grouping == GROUP_BY_PROCESS) {
            /* The sum over several children that shared a profile says nothing of imbalance. */
            if (job || group->process_count <= 1)
                cohort_add(groups_cohort(model, group), group);
            if (model->detail == DETAIL_SUMMARY && job && job->rank_count > GROUPS_MOST_RANKS) {
                aggregate_free(group);
                continue;
            }
        }
        if (model->kept_rows) {
            g_autoptr(GPtrArray) chosen = query_rows(model->kept_rows, group);
            aggregate_keep_rows(group, chosen);
        }
        aggregate_shrink(group, model->detail == DETAIL_PATHS || model->detail == DETAIL_BROWSING);
        groups->pdata[model->closed_groups++] = group;
    }
    g_ptr_array_set_size(groups, model->closed_groups);
}
