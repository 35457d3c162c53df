#include "cli/standby/advice.h"

#include <stdio.h>

#include "cli/base/text.h"
#include "cli/check/inventory.h"
#include "cli/standby/resolve.h"
#include "selection/names/name.h"

#define LONGEST_NAME 80

static void complain(const char *path, const struct selection_rule *rule, const char *advice)
{
    g_autofree char *line = g_strdup_printf("%s:%u: %s: %s", path, rule->line, rule->text, advice);
    g_autofree char *printable = text_printable(line);
    fprintf(stderr, "selprof: %s\n", printable);
}

unsigned advice_on_options(const char *path, const struct selection *selection)
{
    unsigned count = 0;
    for (size_t index = 0; index < selection_rule_count(selection); index++) {
        const struct selection_rule *rule = selection_rule_at(selection, index);
        const char *option = resolve_compiled_option(rule);
        if (!option)
            continue;
        g_autofree char *advice = g_strdup_printf(
            "`%s` cannot be switched on at run time; rebuild with this rule", option);
        complain(path, rule, advice);
        count++;
    }
    return count;
}

/* A rule with `inside` is only obeyed if its functions were built with that too. */
static unsigned advise_on_parts(const char *path, const struct selection *selection,
                                const struct functions *functions, const bool *works)
{
    size_t rules = selection_rule_count(selection);
    g_autofree bool *has_parts = g_new0(bool, rules);
    for (guint index = 0; index < functions->all->len; index++) {
        struct function *part = functions->all->pdata[index];
        if (!part->standby || (part->part != SELPROF_PART_LOOP && part->part != SELPROF_PART_CALL))
            continue;
        struct selection_function subject = function_subject(part);
        selection_mark_matches(selection, &subject, has_parts);
    }
    unsigned count = 0;
    for (size_t index = 0; index < rules; index++) {
        const struct selection_rule *rule = selection_rule_at(selection, index);
        if (!rule->inside || !works[index] || has_parts[index])
            continue;
        complain(path, rule,
                 "no loop or call of it has standby probes; rebuild with `standby` in this rule");
        count++;
    }
    return count;
}

/* Gives whether all rules are settled now. */
static bool mark_matches(const struct selection *selection, const struct functions *functions,
                         bool standby, bool *matched)
{
    for (guint index = 0; index < functions->all->len; index++) {
        struct function *function = functions->all->pdata[index];
        if (function->standby != standby)
            continue;
        struct selection_function subject = function_subject(function);
        selection_mark_matches(selection, &subject, matched);
    }
    for (size_t index = 0; index < selection_rule_count(selection); index++)
        if (!matched[index] && !selection_rule_at(selection, index)->excludes)
            return false;
    return true;
}

static char *describe_no_match(const struct selection_rule *rule, const struct inventory *inventory,
                               bool is_running)
{
    g_autoptr(GPtrArray) names = inventory_nearest(inventory, rule->pattern);
    GString *advice =
        g_string_new(is_running ? "matches no function that is loaded yet" : "matches no function");
    for (guint index = 0; index < names->len; index++) {
        g_autofree char *name = name_fitted(names->pdata[index], LONGEST_NAME, text_width);
        g_string_append_printf(advice, "%s%s", index ? ", " : "; the nearest names: ", name);
    }
    if (rule->calls && !names->len)
        g_string_assign(advice, "these calls have no standby probes; if the program makes any, "
                                "rebuild with `standby` in this rule");
    else if (rule->calls)
        g_string_append(advice, ". If the name is right, its calls have no standby probes; "
                                "rebuild with `standby` in this rule");
    else if (!names->len)
        g_string_append(advice, ", and no name is near. If it is inlined and "
                                "has no standby probes, rebuild with `standby` in this rule");
    return g_string_free(advice, false);
}

static char *describe_no_probes(const struct selection_rule *rule, bool is_fixed)
{
    return g_strdup_printf(
        "%s standby probes; rebuild with `standby` in this rule%s",
        rule->calls ? "these calls have no" : "matches only functions without",
        is_fixed || rule->calls ? "" : ", and `calls` if they are in another's library");
}

unsigned advice_on_matches(const char *path, const struct selection *selection,
                           struct functions *functions, char **binaries, bool is_running)
{
    size_t rules = selection_rule_count(selection);
    g_autofree bool *works = g_new0(bool, rules), *is_fixed = g_new0(bool, rules),
                    *lacks_probes = g_new0(bool, rules);
    bool is_settled = mark_matches(selection, functions, true, works);
    unsigned count = advise_on_parts(path, selection, functions, works);
    if (is_settled)
        return count;
    mark_matches(selection, functions, false, is_fixed);
    struct inventory *inventory = inventory_read(binaries, NULL);
    if (!inventory) /* a script */
        inventory = inventory_read((char *[]){NULL}, NULL);
    for (guint index = 0; index < inventory->symbols->len; index++) {
        struct selection_function subject =
            function_subject(&((struct bare_symbol *)inventory->symbols->pdata[index])->function);
        selection_mark_matches(selection, &subject, lacks_probes);
    }

    for (size_t index = 0; index < rules; index++) {
        const struct selection_rule *rule = selection_rule_at(selection, index);
        if (works[index] || rule->excludes || resolve_compiled_option(rule))
            continue;
        bool has_match = is_fixed[index] || lacks_probes[index];
        const struct inventory names = {functions, inventory->symbols, inventory->plain};
        g_autofree char *advice = has_match ? describe_no_probes(rule, is_fixed[index])
                                            : describe_no_match(rule, &names, is_running);
        complain(path, rule, advice);
        count += has_match || rule->calls;
    }
    inventory_free(inventory);
    return count;
}

void advice_on_brief_calls(const char *path, const struct selection *selection,
                           const struct aggregate *aggregate)
{
    g_autoptr(GHashTable) advised = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < aggregate->rows->len; index++) {
        const struct row *row = aggregate->rows->pdata[index];
        if (!row->brief_calls || !row->function->standby)
            continue;
        struct selection_function subject = function_subject(row->function);
        const struct selection_rule *rule = selection_match(selection, &subject);
        if (!rule || rule->excludes || rule->mode != SELECTION_TIME ||
            !g_hash_table_add(advised, (void *)rule))
            continue;
        g_autofree char *name = name_fitted(function_name(row->function), LONGEST_NAME, text_width);
        g_autofree char *advice = g_strdup_printf(
            "calls of %s were only counted, being tiny or in an optimised loop; rebuild with "
            "`%s%s` to clock them",
            name, rule->text, rule->standby ? "" : " standby");
        complain(path, rule, advice);
    }
}
