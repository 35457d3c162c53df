#include "cli/check/rule_result.h"

static void clear_result(void *pointer)
{
    struct rule_result *result = pointer;
    for (enum finding finding = 0; finding < FINDINGS; finding++)
        g_ptr_array_unref(result->functions[finding]);
}

struct classifier {
    const struct selection *selection;
    GHashTable *by_line;    /* -> struct rule_result */
    GHashTable *rule_lines; /* of the recorded selection with the same text, or NULL */
    bool *matched;
};

/* The rule that the plugin recorded takes precedence, as the plugin also knew paths as spelled. */
static void classify(struct classifier *classifier, struct function *function, enum finding finding)
{
    struct selection_function subject = function_subject(function);
    selection_mark_matches(classifier->selection, &subject, classifier->matched);
    gpointer line =
        classifier->rule_lines ? g_hash_table_lookup(classifier->rule_lines, function) : NULL;
    const struct selection_rule *rule =
        line ? NULL : selection_match(classifier->selection, &subject);
    struct rule_result *result =
        g_hash_table_lookup(classifier->by_line, rule ? GUINT_TO_POINTER(rule->line) : line);
    if (!result)
        return;
    if (result->rule->excludes && finding == FINDING_UNPROBED)
        finding = FINDING_EXCLUDED;
    if (result->rule->calls && finding == FINDING_CALLED)
        finding = FINDING_UNSEEN;
    if (!result->rule->excludes || finding != FINDING_CALLED)
        g_ptr_array_add(result->functions[finding], function);
    result->matched = true;
}

/* A bare symbol may come from a system header or a library. If a wildcard matches the program's
 * own functions, it was not meant for such symbols, so they are not listed under it. */
static void drop_foreign_symbols(struct rule_result *result, bool works)
{
    GPtrArray **functions = result->functions;
    if (works || functions[FINDING_UNPROBED]->len) {
        g_ptr_array_set_size(functions[FINDING_CALLED], 0);
        g_ptr_array_set_size(functions[FINDING_UNSEEN], 0);
    }
    if (works && strchr("*?", *result->rule->pattern))
        g_ptr_array_set_size(functions[FINDING_UNPROBED], 0);
}

GArray *rule_results(const struct selection *selection, const struct inventory *inventory)
{
    size_t count = selection_rule_count(selection);
    GArray *results = g_array_new(false, true, sizeof(struct rule_result));
    g_array_set_size(results, count);
    g_array_set_clear_func(results, clear_result);
    g_autoptr(GHashTable) by_line = g_hash_table_new(NULL, NULL);
    for (size_t index = 0; index < count; index++) {
        struct rule_result *result = &g_array_index(results, struct rule_result, index);
        result->rule = selection_rule_at(selection, index);
        for (enum finding finding = 0; finding < FINDINGS; finding++)
            result->functions[finding] = g_ptr_array_new();
        g_hash_table_insert(by_line, GUINT_TO_POINTER(result->rule->line), result);
    }

    const struct recorded_selection *recorded =
        g_hash_table_lookup(inventory->functions->by_text, selection_text(selection));
    g_autofree bool *matched = g_new0(bool, count);
    struct classifier classifier = {selection, by_line, recorded ? recorded->rule_lines : NULL,
                                    matched};
    for (guint index = 0; index < inventory->functions->all->len; index++) {
        struct function *function = inventory->functions->all->pdata[index];
        if (!function->part)
            classify(&classifier, function,
                     function->skip_reason ? FINDING_SKIPPED : FINDING_PROBED);
    }
    g_autofree bool *works = g_memdup(matched, count * sizeof *matched); /* overridden or not */
    for (guint index = 0; index < inventory->symbols->len; index++) {
        struct bare_symbol *bare = inventory->symbols->pdata[index];
        classify(&classifier, &bare->function, bare->defined ? FINDING_UNPROBED : FINDING_CALLED);
    }

    for (size_t index = 0; index < count; index++) {
        struct rule_result *result = &g_array_index(results, struct rule_result, index);
        result->matched |= matched[index];
        if (result->rule->has_wildcard)
            drop_foreign_symbols(result, works[index] || result->functions[FINDING_PROBED]->len);
    }
    return results;
}

bool rule_result_is_failure(const struct rule_result *result)
{
    GPtrArray *const *functions = result->functions;
    if (result->rule->excludes)
        return false;
    if (functions[FINDING_PROBED]->len)
        return functions[FINDING_SKIPPED]->len && !result->rule->has_wildcard;
    return !result->matched || functions[FINDING_SKIPPED]->len ||
           functions[FINDING_UNPROBED]->len || functions[FINDING_CALLED]->len ||
           functions[FINDING_UNSEEN]->len;
}
