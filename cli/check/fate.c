#include "cli/check/fate.h"

static void clear_fate(void *pointer)
{
    struct fate *fate = pointer;
    for (enum finding finding = 0; finding < FINDINGS; finding++)
        g_ptr_array_unref(fate->functions[finding]);
}

struct judge {
    const struct selection *selection;
    GHashTable *by_line;  /* -> struct fate */
    GHashTable *deciders; /* of the recorded selection with the same text, or NULL */
    bool *matched;
};

/* The plugin's own choice comes first: it also knew inline namespaces and paths as spelled. */
static void judge_function(struct judge *judge, struct function *function, enum finding finding)
{
    struct selection_function subject = function_subject(function);
    selection_mark_matches(judge->selection, &subject, judge->matched);
    gpointer line = judge->deciders ? g_hash_table_lookup(judge->deciders, function) : NULL;
    const struct selection_rule *rule = line ? NULL : selection_match(judge->selection, &subject);
    struct fate *fate =
        g_hash_table_lookup(judge->by_line, rule ? GUINT_TO_POINTER(rule->line) : line);
    if (!fate)
        return;
    if (fate->rule->excludes && finding == FINDING_UNPROBED)
        finding = FINDING_EXCLUDED;
    if (fate->rule->calls && finding == FINDING_CALLED)
        finding = FINDING_UNSEEN;
    if (!fate->rule->excludes || finding != FINDING_CALLED)
        g_ptr_array_add(fate->functions[finding], function);
    fate->matched = true;
}

/* A symbol does not tell whether it is of a system header or a library, which a wildcard that
 * matches the program's own functions is not meant to reach. */
static void drop_unmeant(struct fate *fate, bool works)
{
    GPtrArray **functions = fate->functions;
    if (works || functions[FINDING_UNPROBED]->len) {
        g_ptr_array_set_size(functions[FINDING_CALLED], 0);
        g_ptr_array_set_size(functions[FINDING_UNSEEN], 0);
    }
    if (works && strchr("*?", *fate->rule->pattern))
        g_ptr_array_set_size(functions[FINDING_UNPROBED], 0);
}

GArray *fate_of_rules(const struct selection *selection, const struct inventory *inventory)
{
    size_t count = selection_rule_count(selection);
    GArray *fates = g_array_new(false, true, sizeof(struct fate));
    g_array_set_size(fates, count);
    g_array_set_clear_func(fates, clear_fate);
    g_autoptr(GHashTable) by_line = g_hash_table_new(NULL, NULL);
    for (size_t index = 0; index < count; index++) {
        struct fate *fate = &g_array_index(fates, struct fate, index);
        fate->rule = selection_rule_at(selection, index);
        for (enum finding finding = 0; finding < FINDINGS; finding++)
            fate->functions[finding] = g_ptr_array_new();
        g_hash_table_insert(by_line, GUINT_TO_POINTER(fate->rule->line), fate);
    }

    const struct recorded_selection *recorded =
        g_hash_table_lookup(inventory->functions->by_text, selection_text(selection));
    g_autofree bool *matched = g_new0(bool, count);
    struct judge judge = {selection, by_line, recorded ? recorded->deciders : NULL, matched};
    for (guint index = 0; index < inventory->functions->all->len; index++) {
        struct function *function = inventory->functions->all->pdata[index];
        judge_function(&judge, function, function->skip_reason ? FINDING_SKIPPED : FINDING_PROBED);
    }
    g_autofree bool *works = g_memdup2(matched, count * sizeof *matched); /* overridden or not */
    for (guint index = 0; index < inventory->symbols->len; index++) {
        struct bare_symbol *bare = inventory->symbols->pdata[index];
        judge_function(&judge, &bare->function, bare->defined ? FINDING_UNPROBED : FINDING_CALLED);
    }

    for (size_t index = 0; index < count; index++) {
        struct fate *fate = &g_array_index(fates, struct fate, index);
        fate->matched |= matched[index];
        if (fate->rule->has_wildcard)
            drop_unmeant(fate, works[index] || fate->functions[FINDING_PROBED]->len);
    }
    return fates;
}

bool fate_is_finding(const struct fate *fate)
{
    GPtrArray *const *functions = fate->functions;
    if (fate->rule->excludes)
        return false;
    if (functions[FINDING_PROBED]->len)
        return functions[FINDING_SKIPPED]->len && !fate->rule->has_wildcard;
    return !fate->matched || functions[FINDING_SKIPPED]->len || functions[FINDING_UNPROBED]->len ||
           functions[FINDING_CALLED]->len || functions[FINDING_UNSEEN]->len;
}
