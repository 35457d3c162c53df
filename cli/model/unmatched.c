#include "cli/model/unmatched.h"

#include <stdlib.h>

/* The lines of the rules that the plugin itself saw matching. */
static GHashTable *deciding_lines(const struct recorded_selection *recorded)
{
    GHashTable *lines = g_hash_table_new(NULL, NULL);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, recorded->rule_lines);
    for (gpointer line; g_hash_table_iter_next(&iterator, NULL, &line);)
        g_hash_table_add(lines, line);
    return lines;
}

static void find_in(struct model *model, const struct recorded_selection *recorded,
                    const struct selection *selection)
{
    size_t count = selection_rule_count(selection);
    g_autofree bool *settled = g_new(bool, count);
    g_autoptr(GHashTable) lines = deciding_lines(recorded);
    bool all_settled = true;
    for (size_t index = 0; index < count; index++) {
        const struct selection_rule *rule = selection_rule_at(selection, index);
        settled[index] =
            rule->excludes || g_hash_table_contains(lines, GUINT_TO_POINTER(rule->line));
        all_settled &= settled[index];
    }
    if (all_settled)
        return;

    /* A rule may have matched, and been overridden by a later one. */
    for (guint index = 0; index < model->functions->all->len; index++) {
        struct selection_function subject = function_subject(model->functions->all->pdata[index]);
        selection_mark_matches(selection, &subject, settled);
    }
    for (size_t index = 0; index < count; index++) {
        if (settled[index])
            continue;
        const struct selection_rule *rule = selection_rule_at(selection, index);
        struct unmatched_rule unmatched = {recorded->path, rule->line, g_strdup(rule->text)};
        g_array_append_val(model->unmatched_rules, unmatched);
    }
}

void unmatched_find(struct model *model)
{
    for (guint index = 0; index < model->functions->selections->len; index++) {
        const struct recorded_selection *recorded = model->functions->selections->pdata[index];
        char *error = NULL;
        struct selection *selection =
            selection_parse(recorded->path, recorded->text, strlen(recorded->text), &error);
        if (selection) {
            find_in(model, recorded, selection);
            selection_free(selection);
        } else {
            g_ptr_array_add(model->selection_errors, g_strdup(error));
            free(error);
        }
    }
}
