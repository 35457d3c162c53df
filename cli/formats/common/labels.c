#include "cli/formats/common/labels.h"

#include "cli/base/text.h"
#include "cli/model/job.h"

char *label_of_location(const struct function *function)
{
    g_autofree char *file = text_printable(function->short_file);
    return *file ? g_strdup_printf("%s:%u", file, function->line) : g_strdup("");
}

static GHashTable *find_shared_names(const struct aggregate *aggregate)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < aggregate->rows->len; index++) {
        char *name = (char *)function_name(((struct row *)aggregate->rows->pdata[index])->function);
        if (!g_hash_table_add(seen, name))
            g_hash_table_add(shared, name);
    }
    return shared;
}

GPtrArray *labels_of_rows(const struct model *model, const struct aggregate *aggregate)
{
    g_autoptr(GHashTable) shared = find_shared_names(model->whole);
    GPtrArray *names = g_ptr_array_new_full(aggregate->rows->len, g_free);
    for (guint index = 0; index < aggregate->rows->len; index++) {
        struct function *function = ((struct row *)aggregate->rows->pdata[index])->function;
        g_autofree char *name = text_printable(function_name(function));
        g_autofree char *location =
            g_hash_table_contains(shared, function->name) ? label_of_location(function) : NULL;
        g_ptr_array_add(names, location ? g_strdup_printf("%s (%s)", name, location)
                                        : g_steal_pointer(&name));
    }
    return names;
}

char *label_of_rank(const struct model *model, struct process_identity where)
{
    return model->jobs->len > 1 ? g_strdup_printf("rank %u of job %u on %s", where.rank,
                                                  where.job->number, where.host)
                                : g_strdup_printf("rank %u on %s", where.rank, where.host);
}

char *label_of_group(const struct model *model, const struct aggregate *group)
{
    if (group->is_remainder)
        return g_strdup("all other threads");
    if (!group->where.pid)
        return text_printable(group->name);
    g_autofree char *rank = group->where.job ? label_of_rank(model, group->where) : NULL;
    g_autofree char *name = model->grouping == GROUP_BY_THREAD
                                ? g_strdup_printf("%s (thread %u%s%s)", group->name, group->tid,
                                                  rank ? " of " : "", rank ? rank : "")
                            : rank
                                ? g_strdup_printf("%s (%s)", group->name, rank)
                                : g_strdup_printf("%s (process %u)", group->name, group->where.pid);
    return text_printable(name);
}

char *label_of_slow_call(const struct model *model, const struct function *function,
                         const struct slow_call *call)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (call->value)
        g_string_append_printf(text, "%s=%s, ", function->by, call->value);
    g_string_append_printf(text, "thread %u", call->tid);
    if (call->thread_name && *call->thread_name)
        g_string_append_printf(text, " (%s)", call->thread_name);
    if (call->where.job) {
        g_autofree char *rank = label_of_rank(model, call->where);
        g_string_append_printf(text, " of %s", rank);
    }
    return text_printable(text->str);
}
