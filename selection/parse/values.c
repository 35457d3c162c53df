#include "selection/parse/values.h"

#include "abi/values.h"

#include <stdlib.h>

#define BY_PREFIX "by="
#define SUM_PREFIX "+sum="

static bool has_prefix(struct slice word, const char *prefix)
{
    return word.length >= strlen(prefix) && strncasecmp(word.start, prefix, strlen(prefix)) == 0;
}

bool values_is_option(struct slice word)
{
    return has_prefix(word, BY_PREFIX) || has_prefix(word, SUM_PREFIX);
}

/* Names with '.' or '->' between them; in a sum also '*'. */
static bool is_value(const char *text, bool is_sum)
{
    while (word_length(text) && !is_digit(*text)) {
        text += word_length(text);
        if (!*text)
            return true;
        if (starts_with(text, "->"))
            text += strlen("->");
        else if (*text == '.' || (is_sum && *text == '*'))
            text++;
        else
            break;
    }
    return false;
}

/* Options are read from the right, so a new one goes first. */
static char *add_sum(struct selection_rule *rule, const char *value, struct text_pool *pool)
{
    unsigned count = 0;
    for (const char *rest = rule->sums; rest && *rest; rest = strchr(rest, ' ') + 1, count++)
        if (slice_is((struct slice){rest, strcspn(rest, " ")}, value))
            return NULL;
    if (count == SELPROF_MAX_SUMS)
        return selection_format("a rule may have '" SUM_PREFIX "' %d times at most",
                                SELPROF_MAX_SUMS);
    char *sums = selection_format("%s %s", value, rule->sums ? rule->sums : "");
    rule->sums = text_pool_copy(pool, sums, strlen(sums));
    free(sums);
    return NULL;
}

char *values_parse(struct selection_rule *rule, struct slice word, struct text_pool *pool)
{
    bool is_sum = has_prefix(word, SUM_PREFIX);
    size_t skipped = strlen(is_sum ? SUM_PREFIX : BY_PREFIX);
    const char *value = text_pool_copy(pool, word.start + skipped, word.length - skipped);
    if (!is_value(value, is_sum))
        return selection_format("'%.*s' does not name a value; write a parameter's name, $1 or "
                                "return, and then any .field or ->field, with no blank",
                                SLICE_SHOWN(word));
    if (is_sum)
        return add_sum(rule, value, pool);
    if (rule->by && strcmp(rule->by, value) != 0)
        return selection_format("the options '%.*s' and '" BY_PREFIX
                                "%.120s' conflict; keep one of them",
                                SLICE_SHOWN(word), rule->by);
    rule->by = value;
    return NULL;
}
