/* The matcher as a command, for the table-driven tests.
 *
 *     match SELECTION                       prints the rules
 *     match SELECTION --may-select WORD...  prints those of the identifiers that pass
 *     match SELECTION NAME [KEY=VALUE...]   prints the function's fate
 *     match --qualified NAME                prints the qualified name */
#include "selection/base/text.h"
#include "selection/names/name.h"
#include "selection/selection.h"

#include <stdio.h>
#include <stdlib.h>

static void print_rules(const struct selection *selection)
{
    for (size_t i = 0; i < selection_rule_count(selection); i++) {
        const struct selection_rule *rule = selection_rule_at(selection, i);
        printf("%u|%s|%s%s%s\n", rule->line, rule->pattern,
               rule->excludes ? "excludes" : selection_mode_name(rule->mode),
               rule->trace ? " trace" : "", rule->has_wildcard ? " wildcard" : "");
    }
}

static const char *value_of(char **traits, const char *key)
{
    for (; *traits; traits++)
        if (starts_with(*traits, key))
            return *traits + strlen(key);
    return NULL;
}

static void print_fate(const struct selection *selection, const char *name, char **traits)
{
    const char *inline_namespaces[] = {value_of(traits, "inline="), NULL};
    struct selection_function function = {
        .name = name,
        .symbol = value_of(traits, "symbol="),
        .file = value_of(traits, "file="),
        .spelled_file = value_of(traits, "spelled="),
        .fortran = value_of(traits, "fortran"),
        .in_system_header = value_of(traits, "system"),
        .implicit = value_of(traits, "implicit"),
        .inline_namespaces = inline_namespaces,
    };
    const struct selection_rule *rule = selection_match(selection, &function);
    if (rule)
        printf("%s by line %u\n", rule->excludes ? "excluded" : "selected", rule->line);
    else
        puts("unmatched");
}

int main(int count, char **arguments)
{
    if (count < 2)
        return 2;
    if (count == 3 && strcmp(arguments[1], "--qualified") == 0) {
        char *qualified = name_qualified(arguments[2]);
        puts(qualified);
        free(qualified);
        return 0;
    }
    char *error;
    struct selection *selection = selection_read(arguments[1], &error);
    if (!selection) {
        fprintf(stderr, "%s\n", error);
        free(error);
        return 2;
    }
    if (count == 2) {
        print_rules(selection);
    } else if (starts_with(arguments[2], "--may-select")) {
        bool in_system_header = strstr(arguments[2], "system");
        for (int i = 3; i < count; i++)
            if (selection_may_select(selection, arguments[i], in_system_header))
                puts(arguments[i]);
    } else {
        print_fate(selection, arguments[2], arguments + 3);
    }
    selection_free(selection);
    return 0;
}
