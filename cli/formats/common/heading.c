#include "cli/formats/common/heading.h"

#include "cli/base/text.h"
#include "cli/formats/common/labels.h"
#include "cli/model/job.h"

#define MOST_NAMES_LISTED 3

char *heading_list(const GPtrArray *names)
{
    GString *list = g_string_new(NULL);
    for (guint index = 0; index < MIN(names->len, MOST_NAMES_LISTED); index++)
        g_string_append_printf(list, "%s%s", index ? ", " : "", (char *)names->pdata[index]);
    if (names->len > MOST_NAMES_LISTED)
        g_string_append_printf(list, " and %u more", names->len - MOST_NAMES_LISTED);
    return g_string_free(list, false);
}

/* "4 threads, 2.31 s" */
static char *describe_extent(const struct model *model, const struct aggregate *aggregate)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s thread%s, %s", text_count(aggregate->thread_count).text,
                    aggregate->thread_count == 1 ? "" : "s",
                    text_duration("", aggregate->elapsed_ns).text);
    if (model->scope.under || aggregate->busy_ns > aggregate->elapsed_ns * 1.01)
        g_string_append_printf(text, " (%s %s)", text_duration("", aggregate->busy_ns).text,
                               model->scope.under ? "in those calls" : "over all threads");
    if (aggregate_has_running(aggregate))
        g_string_append_printf(text, ", %s running", text_duration("", aggregate->cpu_ns).text);
    return g_string_free(text, false);
}

/* " (4 ranks on 2 hosts)" */
static char *describe_ranks(const struct model *model)
{
    unsigned ranks = 0;
    for (guint index = 0; index < model->jobs->len; index++)
        ranks += g_hash_table_size(((struct job *)model->jobs->pdata[index])->ranks);
    if (ranks < 2)
        return g_strdup("");
    if (model->jobs->len > 1)
        return g_strdup_printf(" (%s ranks of %s jobs)", text_count(ranks).text,
                               text_count(model->jobs->len).text);
    unsigned hosts = g_hash_table_size(((struct job *)model->jobs->pdata[0])->hosts);
    return g_strdup_printf(" (%s ranks on %s host%s)", text_count(ranks).text,
                           text_count(hosts).text, hosts == 1 ? "" : "s");
}

static void append_words(GString *text, const char *lead, char **words)
{
    g_autofree char *list = words ? g_strjoinv(", ", words) : NULL;
    if (list)
        g_string_append_printf(text, "%s%s", lead, list);
}

/* "prog, thread worker*, under parse" */
static char *describe_subject(const struct model *model)
{
    g_autofree char *programs = heading_list(model->programs);
    GString *text = g_string_new(programs);
    append_words(text, ", thread ", model->scope.threads);
    append_words(text, ", under ", model->scope.under_rules);
    return g_string_free(text, false);
}

char *heading_of_run(const struct model *model)
{
    g_autofree char *programs = describe_subject(model);
    g_autofree char *extent = describe_extent(model, model->whole);
    g_autofree char *ranks = describe_ranks(model);
    g_autofree char *heading =
        model->firmware_count && model->firmware_count == model->process_count
            ? g_strdup_printf("%s: %s on the board", programs,
                              text_duration("", model->whole->elapsed_ns).text)
            : g_strdup_printf("%s%s: %s process%s%s, %s", programs,
                              model->was_reset ? ", since a reset"
                              : model->window_ns
                                  ? text_duration(", a window of ", model->window_ns).text
                                  : "",
                              text_count(model->process_count).text,
                              model->process_count == 1 ? "" : "es", ranks, extent);
    return text_printable(heading);
}

char *heading_with_time(const struct view *view)
{
    g_autofree char *heading = heading_of_run(view->model);
    if (view->query.time == TIME_WALL)
        return g_steal_pointer(&heading);
    return g_strdup_printf("%s. Total and self are %s times", heading,
                           time_kind_names[view->query.time]);
}

char *heading_of_group(const struct model *model, const struct aggregate *group)
{
    if (!group->where.pid)
        return g_strdup(group->name);
    g_autofree char *extent = describe_extent(model, group);
    g_autofree char *process = group->where.job ? label_of_rank(model, group->where)
                                                : g_strdup_printf("process %u", group->where.pid);
    if (group->process_count > 1)
        return g_strdup_printf("%s (%s): %s processes, %s", process, group->name,
                               text_count(group->process_count).text, extent);
    if (model->grouping == GROUP_BY_PROCESS)
        return g_strdup_printf("%s (%s): %s", process, group->name, extent);
    if (group->thread_count > 1)
        return g_strdup_printf("thread %u (%s) of %s, with %s that ended earlier", group->tid,
                               group->name, process, text_count(group->thread_count - 1).text);
    return g_strdup_printf("thread %u (%s) of %s", group->tid, group->name, process);
}
