/* The matcher as a command, for the table-driven tests.
 *
 *     match SELECTION                       prints the rules
 *     match SELECTION NAME [KEY=VALUE...]   prints the rule that decides
 *     match --parts NAME                    prints the parts of the name */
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

static void print_decision(const struct selection *selection, const char *name, char **traits)
{
    const char *optional_scopes[] = {value_of(traits, "inline="), NULL};
    struct selection_function function = {
        .name = name,
        .symbol = value_of(traits, "symbol="),
        .file = value_of(traits, "file="),
        .spelled_file = value_of(traits, "spelled="),
        .fortran = value_of(traits, "fortran"),
        .in_system_header = value_of(traits, "system"),
        .implicit = value_of(traits, "implicit"),
        .optional_scopes = optional_scopes,
    };
    const struct selection_rule *rule = selection_match(selection, &function);
    if (rule)
        printf("%s by line %u\n", rule->excludes ? "excluded" : "selected", rule->line);
    else
        puts("unmatched");
}

static void print_parts(const char *name)
{
    char *parts[] = {name_qualified(name), name_scope(name), name_base(name), name_short(name)};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        printf("%s%c", parts[i], i + 1 < COUNT_OF(parts) ? '|' : '\n');
        free(parts[i]);
    }
}

int main(int count, char **arguments)
{
    if (count < 2)
        return 2;
    if (count == 3 && strcmp(arguments[1], "--parts") == 0) {
        print_parts(arguments[2]);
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
    } else {
        print_decision(selection, arguments[2], arguments + 3);
    }
    selection_free(selection);
    return 0;
}
