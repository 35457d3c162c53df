#include "selection/selection.h"

#include "selection/match/match.h"
#include "selection/parse/foreign.h"
#include "selection/parse/metrics.h"
#include "selection/parse/option.h"
#include "selection/parse/source.h"

#include <stdlib.h>

struct selection {
    const char *text;
    struct rule *rules;
    size_t rule_count;
    struct rule_index index;
    size_t longest_rule;
    bool reaches_system_headers;
    struct text_pool pool;
};

static char *add_rule(struct selection *selection, struct slice text, unsigned line)
{
    /* Only the first rule is tested, so that later ones may name a function like such a keyword. */
    const struct foreign_block *block =
        selection->rule_count ? NULL : foreign_block_begun_by(text.start);
    if (block)
        return selection_format("this is a file for %s; turn it into a selection with `selprof "
                                "import FILE > new.sel`",
                                foreign_tool_name(block->tool));
    if (text.length > SELECTION_MAX_LINE_BYTES)
        return selection_format("a rule may have %d MiB at most; use wildcards to shorten it",
                                SELECTION_MAX_LINE_BYTES >> 20);
    if (selection->rule_count == SELECTION_MAX_RULES)
        return selection_format("a selection may have %d rules at most; use wildcards to merge "
                                "some",
                                SELECTION_MAX_RULES);
    struct rule *rule = &selection->rules[selection->rule_count++];
    char *cause = rule_parse(rule, text.start, &selection->pool);
    if (cause)
        return cause;
    rule->shown.line = line;
    if (text.length > selection->longest_rule)
        selection->longest_rule = text.length;
    if (!rule->shown.excludes && rule_reaches_system_headers(rule))
        selection->reaches_system_headers = true;
    return NULL;
}

static char *add_rules(struct selection *selection, const char *path, char *text)
{
    size_t lines = source_clean(text);
    selection->rules = selection_resize(
        NULL, lines < SELECTION_MAX_RULES ? lines : SELECTION_MAX_RULES, sizeof(struct rule));
    for (unsigned line = 1; text; line++) {
        struct slice rule = source_take_line(&text);
        char *cause = rule.length ? add_rule(selection, rule, line) : NULL;
        if (cause) {
            char *message = selection_format("%s:%u: %s", path, line, cause);
            free(cause);
            return message;
        }
    }
    return NULL;
}

struct selection *selection_parse(const char *path, const char *text, size_t size, char **error)
{
    *error = source_check(path, (struct slice){text, size});
    if (*error)
        return NULL;
    struct selection *selection = selection_zeroed(1, sizeof *selection);
    selection->text = text_pool_copy(&selection->pool, text, size);
    *error = add_rules(selection, path, text_pool_copy(&selection->pool, text, size));
    if (*error) {
        selection_free(selection);
        return NULL;
    }
    rule_index_init(&selection->index, selection->rules, selection->rule_count);
    return selection;
}

struct selection *selection_read(const char *path, char **error)
{
    char *text;
    size_t size;
    *error = source_read(path, &text, &size);
    struct selection *selection = *error ? NULL : selection_parse(path, text, size, error);
    free(text);
    return selection;
}

void selection_free(struct selection *selection)
{
    if (!selection)
        return;
    rule_index_free(&selection->index);
    text_pool_free(&selection->pool);
    free(selection->rules);
    free(selection);
}

const char *selection_text(const struct selection *selection)
{
    return selection->text;
}

size_t selection_rule_count(const struct selection *selection)
{
    return selection->rule_count;
}

bool selection_uses_runtime(const struct selection *selection)
{
    for (size_t index = 0; index < selection_rule_count(selection); index++) {
        const struct selection_rule *rule = selection_rule_at(selection, index);
        if (!rule->excludes && !rule->probes)
            return true;
    }
    return false;
}

const struct selection_rule *selection_rule_at(const struct selection *selection, size_t index)
{
    return &selection->rules[index].shown;
}

const char *selection_file_glob(const struct selection *selection, size_t index)
{
    return selection->rules[index].file_glob;
}

const struct selection_rule *selection_match(const struct selection *selection,
                                             const struct selection_function *function)
{
    uint32_t number = match_rules(selection->rules, &selection->index, function, NULL);
    return number ? selection_rule_at(selection, number - 1) : NULL;
}

void selection_mark_matches(const struct selection *selection,
                            const struct selection_function *function, bool *matched)
{
    match_rules(selection->rules, &selection->index, function, matched);
}

bool selection_reaches_system_headers(const struct selection *selection)
{
    return selection->reaches_system_headers;
}

size_t selection_longest_rule(const struct selection *selection)
{
    return selection->longest_rule;
}

const char *selection_mode_name(enum selection_mode mode)
{
    return option_mode_name(mode);
}

const char *selection_metric_name(unsigned metric)
{
    return metrics_name(metric);
}
