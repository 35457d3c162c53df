#include "cli/model/unmatched.h"

#include <stdlib.h>
#include <sys/stat.h>

#define NS_PER_S UINT64_C(1000000000)

/* A compiler cache serves an object again after an edit of rules that cannot match in it. So a
 * program may hold several versions of one selection file, none of them the latest. */
struct versions {
    GPtrArray *selections;
    GHashTable *counts;   /* a rule's text -> how many versions have it */
    GHashTable *deciding; /* the texts of the rules that the plugin itself saw matching */
};

static void versions_free(void *pointer)
{
    struct versions *versions = pointer;
    g_hash_table_unref(versions->counts);
    g_hash_table_unref(versions->deciding);
    g_ptr_array_unref(versions->selections);
    g_free(versions);
}

static struct versions *versions_new(void)
{
    struct versions *versions = g_new(struct versions, 1);
    *versions = (struct versions){g_ptr_array_new_with_free_func((GDestroyNotify)selection_free),
                                  g_hash_table_new(g_str_hash, g_str_equal),
                                  g_hash_table_new(g_str_hash, g_str_equal)};
    return versions;
}

static unsigned count_of(const struct versions *versions, const char *text)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(versions->counts, text));
}

static void add_version(struct versions *versions, const struct recorded_selection *recorded,
                        struct selection *selection)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, recorded->rule_lines);
    for (gpointer line; g_hash_table_iter_next(&iterator, NULL, &line);)
        g_hash_table_add(lines, line);
    g_ptr_array_add(versions->selections, selection);
    for (size_t index = 0; index < selection_rule_count(selection); index++) {
        const struct selection_rule *rule = selection_rule_at(selection, index);
        unsigned count = MIN(count_of(versions, rule->text) + 1, versions->selections->len);
        g_hash_table_insert(versions->counts, (char *)rule->text, GUINT_TO_POINTER(count));
        if (g_hash_table_contains(lines, GUINT_TO_POINTER(rule->line)))
            g_hash_table_add(versions->deciding, (char *)rule->text);
    }
}

/* The file itself, if it is as it was when the run began. A profile may name any path, so the file
 * must also share a rule with a recorded version. */
static struct selection *read_latest(const struct model *model, const char *path,
                                     const struct versions *versions)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode) ||
        status.st_mtim.tv_sec * NS_PER_S + status.st_mtim.tv_nsec > model->start_unix_ns)
        return NULL;
    char *error = NULL;
    struct selection *selection = selection_read(path, &error);
    free(error);
    for (size_t index = 0; selection && index < selection_rule_count(selection); index++)
        if (count_of(versions, selection_rule_at(selection, index)->text))
            return selection;
    selection_free(selection);
    return NULL;
}

/* Without the file, only rules that all versions have are known to be current. */
static void find_in(struct model *model, const char *path, struct versions *versions)
{
    struct selection *latest = read_latest(model, path, versions);
    const struct selection *selection = latest ? latest : versions->selections->pdata[0];
    size_t count = selection_rule_count(selection);
    g_autofree bool *settled = g_new(bool, count);
    bool all_settled = true;
    for (size_t index = 0; index < count; index++) {
        const struct selection_rule *rule = selection_rule_at(selection, index);
        settled[index] = rule->excludes || g_hash_table_contains(versions->deciding, rule->text) ||
                         (!latest && count_of(versions, rule->text) < versions->selections->len);
        all_settled &= settled[index];
    }

    /* A rule may have matched, and been overridden by a later one. */
    for (guint index = 0; !all_settled && index < model->functions->all->len; index++) {
        struct selection_function subject = function_subject(model->functions->all->pdata[index]);
        selection_mark_matches(selection, &subject, settled);
    }
    for (size_t index = 0; index < count; index++) {
        if (settled[index])
            continue;
        const struct selection_rule *rule = selection_rule_at(selection, index);
        struct unmatched_rule unmatched = {path, rule->line, g_strdup(rule->text)};
        g_array_append_val(model->unmatched_rules, unmatched);
    }
    selection_free(latest);
}

void unmatched_find(struct model *model)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, versions_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint index = 0; index < model->functions->selections->len; index++) {
        const struct recorded_selection *recorded = model->functions->selections->pdata[index];
        char *error = NULL;
        struct selection *selection =
            selection_parse(recorded->path, recorded->text, strlen(recorded->text), &error);
        if (!selection) {
            g_ptr_array_add(model->selection_errors, g_strdup(error));
            free(error);
            continue;
        }
        if (!g_hash_table_contains(files, recorded->path)) {
            g_hash_table_insert(files, recorded->path, versions_new());
            g_ptr_array_add(paths, recorded->path);
        }
        add_version(g_hash_table_lookup(files, recorded->path), recorded, selection);
    }
    for (guint index = 0; index < paths->len; index++)
        find_in(model, paths->pdata[index], g_hash_table_lookup(files, paths->pdata[index]));
}
