/* The selection parser and the matcher. Rules also serve as the names of functions. */
#include "selection/selection.h"
#include "selection/base/memory.h"
#include "selection/base/text.h"
#include "selection/names/name.h"
#include "testsuite/fuzz/target.h"

#include <assert.h>
#include <stdlib.h>

static void match(const struct selection *selection, const char *name, unsigned traits)
{
    struct selection_function function = {
        .name = name,
        .symbol = name,
        .file = "/src/net/socket.c",
        .fortran = traits & 1,
        .in_system_header = traits & 2,
        .optional_scopes = (const char *const[]){"v1", NULL},
    };
    size_t count = selection_rule_count(selection);
    bool *matched = selection_zeroed(count, sizeof *matched);
    selection_mark_matches(selection, &function, matched);
    while (count && !matched[count - 1])
        count--;
    assert(selection_match(selection, &function) ==
           (count ? selection_rule_at(selection, count - 1) : NULL));
    free(matched);
    free(name_qualified(name));
}

bool fuzz_target(const char *path)
{
    char *error;
    struct selection *selection = selection_read(path, &error);
    if (!selection) {
        assert(starts_with(error, path) && error[strlen(path)] == ':');
        free(error);
        return false;
    }
    const char *text = selection_text(selection);
    struct selection *again = selection_parse(path, text, strlen(text), &error);
    assert(again && selection_rule_count(again) == selection_rule_count(selection));
    for (size_t i = 0; i < selection_rule_count(selection); i++) {
        const struct selection_rule *rule = selection_rule_at(selection, i);
        assert(rule->line == selection_rule_at(again, i)->line);
        match(selection, rule->pattern, rule->line);
    }
    match(selection, text, 0);
    selection_free(again);
    selection_free(selection);
    return true;
}
