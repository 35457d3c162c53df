#include "cli/check/currency.h"

#include <stdlib.h>

/* The text of the rule that selects it, or NULL. */
static const char *rule_for(const struct selection *selection, struct function *function)
{
    struct selection_function subject = function_subject(function);
    const struct selection_rule *rule = selection_match(selection, &subject);
    return rule && !rule->excludes ? rule->text : NULL;
}

static bool was_built_alike(const struct selection *selection, const GPtrArray *versions,
                            struct function *function)
{
    const char *wanted = rule_for(selection, function);
    for (guint index = 0; index < versions->len; index++)
        if (!g_strcmp0(rule_for(versions->pdata[index], function), wanted))
            return true;
    return false;
}

/* Of several versions, the catalog does not tell which one an object was built with. */
static bool has_wanted_mode(const struct selection *selection, struct function *function)
{
    struct selection_function subject = function_subject(function);
    const struct selection_rule *rule = selection_match(selection, &subject);
    return rule && !rule->excludes &&
           (function->skip_reason || function->own_probes || function->callee || function->part ||
            function->mode == rule->mode);
}

bool currency_needs_rebuild(const struct selection *selection, const struct inventory *inventory)
{
    const struct functions *functions = inventory->functions;
    g_autoptr(GPtrArray) versions = g_ptr_array_new_with_free_func((GDestroyNotify)selection_free);
    for (guint index = 0; index < functions->selections->len; index++) {
        const struct recorded_selection *recorded = functions->selections->pdata[index];
        char *error = NULL;
        struct selection *version =
            selection_parse(recorded->path, recorded->text, strlen(recorded->text), &error);
        free(error);
        if (!version)
            return true;
        g_ptr_array_add(versions, version);
    }
    for (guint index = 0; index < functions->all->len; index++) {
        struct function *function = functions->all->pdata[index];
        if (!was_built_alike(selection, versions, function) ||
            (versions->len > 1 && !has_wanted_mode(selection, function)))
            return true;
    }
    for (guint index = 0; index < inventory->symbols->len; index++) {
        struct bare_symbol *bare = inventory->symbols->pdata[index];
        if (rule_for(selection, &bare->function) &&
            !was_built_alike(selection, versions, &bare->function))
            return true;
    }
    return false;
}
