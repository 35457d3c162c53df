#include "selection/parse/rule.h"

#include "selection/base/glob.h"
#include "selection/parse/advice.h"
#include "selection/parse/option.h"
#include "selection/parse/words.h"

bool rule_reaches_system_headers(const struct rule *rule)
{
    return !is_wildcard(*rule->pattern.name) || rule->file_glob || rule->shown.excludes;
}

/* Takes the options and the file glob off the end of `rest`. */
static char *parse_tail(struct rule *rule, struct slice *rest, struct text_pool *pool)
{
    unsigned plain_options = 0;
    while (memchr(rest->start, ' ', rest->length)) {
        struct slice before = *rest;
        struct slice word = words_take_last(&before);
        if (!before.length)
            break;
        if (option_is_meant_by(word)) {
            char *message = option_parse(&rule->shown, &plain_options, word, pool);
            if (message)
                return message;
            *rest = before;
            continue;
        }
        struct slice earlier = before;
        bool follows_in = slice_is_in_any_case(words_take_last(&earlier), "in");
        if (follows_in && !earlier.length) {
            return selection_format("'in' has no pattern before it; write '* in %.*s' to select "
                                    "every function there",
                                    SLICE_SHOWN(word));
        } else if (slice_is_in_any_case(word, "in") ||
                   (follows_in && !words_unquoted(word).length)) {
            return selection_format("'in' has no file after it; write as in 'parse in lexer.c'");
        } else if (follows_in && rule->file_glob) {
            return selection_format("a rule takes one 'in'; write a rule for each file");
        } else if (follows_in) {
            rule->file_glob = pattern_compile_file(words_unquoted(word), pool);
            *rest = earlier;
        } else {
            break;
        }
    }
    return option_finish(&rule->shown, plain_options);
}

char *rule_parse(struct rule *rule, const char *text, struct text_pool *pool)
{
    *rule = (struct rule){.shown = {.text = text, .pattern = text}, .pattern.name = text};
    /* A fast path for bare names, which fill long selections. The byte 0xE2 may start an
     * ellipsis, which is a wildcard. */
    if (!text[word_length(text)] && !strchr(text, '\xE2'))
        return NULL;

    rule->shown.excludes = *text == '!';
    if (rule->shown.excludes)
        text += 1 + strspn(text + 1, " ");
    struct slice pattern = {text, strlen(text)};
    char *message = strchr(text, ' ') ? parse_tail(rule, &pattern, pool) : NULL;
    if (message)
        return message;
    pattern = words_unquoted(pattern);

    char bad_character;
    enum pattern_error error = pattern_compile(&rule->pattern, pattern, pool, &bad_character);
    if (error)
        return advice_on_pattern(error, pattern, bad_character);
    rule->shown.pattern = pattern.start[pattern.length]
                              ? text_pool_copy(pool, pattern.start, pattern.length)
                              : pattern.start;
    rule->shown.has_wildcard =
        strchr(rule->pattern.name, GLOB_ANY_RUN) || strchr(rule->pattern.name, GLOB_ANY_ONE);
    return NULL;
}
