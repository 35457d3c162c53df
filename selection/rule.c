#include "selection/rule.h"

#include "selection/glob.h"
#include "selection/metrics.h"
#include "selection/probes.h"
#include "selection/spelling.h"

#include <stdlib.h>
#include <strings.h>

/* The modes come first, in the order of enum selection_mode. */
static const char *const option_names[] = {"auto", "time", "count", "trace", "calls", NULL};
enum { OPTION_TRACE = SELECTION_COUNT + 1, OPTION_CALLS, NO_OPTION };

#define OPTION_LIST "the options are auto, time, count, trace, +METRIC, calls and probes=START,END"

const char *selection_mode_name(enum selection_mode mode)
{
    return option_names[mode];
}

bool rule_reaches_system_headers(const struct rule *rule)
{
    return !is_wildcard(*rule->pattern.name) || rule->file_glob || rule->shown.excludes;
}

static bool is_keyword(struct slice word, const char *keyword)
{
    return word.length == strlen(keyword) && strncasecmp(word.start, keyword, word.length) == 0;
}

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

static struct slice unquoted(struct slice text)
{
    if (text.length >= 2 && is_quote(*text.start) && text.start[text.length - 1] == *text.start)
        return (struct slice){text.start + 1, text.length - 2};
    return text;
}

/* Takes the last word off `rest`. Quotes or a backslash keep a blank inside a word. */
static struct slice take_last_word(struct slice *rest)
{
    const char *end = rest->start + rest->length, *start = end;
    if (rest->length && is_quote(end[-1])) {
        const char *quote = end - 1;
        while (quote > rest->start && quote[-1] != end[-1])
            quote--;
        if (quote > rest->start)
            start = quote - 1;
    }
    while (start > rest->start &&
           (start[-1] != ' ' || (start - 1 > rest->start && start[-2] == '\\')))
        start--;
    rest->length = (size_t)(start - rest->start);
    while (rest->length && rest->start[rest->length - 1] == ' ')
        rest->length--;
    return (struct slice){start, (size_t)(end - start)};
}

static bool has_keyword(struct slice text, const char *keyword)
{
    while (text.length)
        if (is_keyword(take_last_word(&text), keyword))
            return true;
    return false;
}

static unsigned option_named(struct slice word)
{
    unsigned option = 0;
    while (option < NO_OPTION && !is_keyword(word, option_names[option]))
        option++;
    return option;
}

static char *apply_options(struct selection_rule *rule, unsigned options)
{
    if (options && rule->excludes)
        return selection_format("a rule with '!' takes no option; remove '%s' or the '!'",
                                option_names[__builtin_ctz(options)]);
    if (rule->probes && rule->excludes)
        return selection_format("a rule with '!' takes no option; remove 'probes=%s' or the '!'",
                                rule->probes);
    if (rule->probes && options)
        return selection_format("the options '%s' and 'probes=%s' conflict, since own probes "
                                "replace the runtime's; keep one of them",
                                option_names[__builtin_ctz(options)], rule->probes);
    rule->calls = options & 1U << OPTION_CALLS;
    options &= ~(1U << OPTION_CALLS);
    rule->trace = options & 1U << OPTION_TRACE;
    if (rule->trace)
        options &= ~(1U << SELECTION_TIME);
    if (options & (options - 1))
        return selection_format("the options '%s' and '%s' conflict; keep one of them",
                                option_names[__builtin_ctz(options)],
                                option_names[__builtin_ctz(options & (options - 1))]);
    if (options)
        rule->mode = rule->trace ? SELECTION_TIME : (enum selection_mode)__builtin_ctz(options);
    return metrics_settle(rule, options);
}

/* Takes the options and the file glob off the end of `rest`. */
static char *parse_tail(struct rule *rule, struct slice *rest, struct text_pool *pool)
{
    unsigned options = 0;
    while (memchr(rest->start, ' ', rest->length)) {
        struct slice before = *rest;
        struct slice word = take_last_word(&before);
        if (!before.length)
            break;
        unsigned option = option_named(word);
        if (option != NO_OPTION) {
            options |= 1U << option;
            *rest = before;
            continue;
        }
        if (probes_is_option(word) || metrics_is_option(word)) {
            char *message =
                (probes_is_option(word) ? probes_parse : metrics_parse)(&rule->shown, word, pool);
            if (message)
                return message;
            *rest = before;
            continue;
        }
        struct slice earlier = before;
        bool follows_in = is_keyword(take_last_word(&earlier), "in");
        if (follows_in && !earlier.length) {
            return selection_format("'in' has no pattern before it; write '* in %.*s' to select "
                                    "every function there",
                                    SLICE_SHOWN(word));
        } else if (is_keyword(word, "in") || (follows_in && !unquoted(word).length)) {
            return selection_format("'in' has no file after it; write as in 'parse in lexer.c'");
        } else if (follows_in && rule->file_glob) {
            return selection_format("a rule takes one 'in'; write a rule for each file");
        } else if (follows_in) {
            rule->file_glob = pattern_compile_file(unquoted(word), pool);
            *rest = earlier;
        } else {
            break;
        }
    }
    return apply_options(&rule->shown, options);
}

/* Returns NULL unless the last word of several was surely meant as an option. */
static char *explain_option(struct slice pattern)
{
    struct slice word = take_last_word(&pattern);
    if (!pattern.length)
        return NULL;
    char *spelt = selection_format("%.*s", SLICE_SHOWN(word));
    const char *nearest = spelling_nearest(spelt, option_names);
    char *message = NULL;
    if (nearest)
        message = selection_format("unknown option '%s'; did you mean '%s'?", spelt, nearest);
    else if (strstr(pattern.start, " probes") && strpbrk(pattern.start, "=,"))
        message = selection_format("write 'probes=START,END' or 'probes=cyg' as one word, after "
                                   "the pattern");
    else if (has_keyword(pattern, "in"))
        message = selection_format("unknown option '%s'; " OPTION_LIST
                                   ", and 'in' takes one file glob, in quotes if it has a blank",
                                   spelt);
    free(spelt);
    return message;
}

static const char *advice_on(char stray)
{
    switch (stray) {
    case '.':
    case '/':
        return "a pattern is a glob on a name such as Class::method, and '* in FILE' selects a "
               "file's functions";
    case ',':
    case ';':
    case '|':
        return "write one rule a line";
    case '"':
    case '\'':
        return "quotes go around the whole pattern, and after any '!'";
    case '#':
        return "put a blank before a comment";
    case ':':
        return "'::' stands between two names, as in Class::method or Class::*";
    case '!':
    case '-':
        return "one '!' at the start of a rule excludes";
    default:
        return "a pattern is a function's name, with the wildcards '*' and '?'";
    }
}

static char *explain(enum pattern_fault fault, struct slice pattern, char culprit)
{
    char *message = explain_option(pattern);
    if (message)
        return message;
    switch (fault) {
    case PATTERN_TWO_NAMES: {
        struct slice word = take_last_word(&pattern);
        return selection_format("'%.*s' after '%.*s' is no option; write one name a line, without "
                                "its return type; " OPTION_LIST,
                                SLICE_SHOWN(word), SLICE_SHOWN(pattern));
    }
    case PATTERN_UNPAIRED_BRACKET:
        return selection_format("unpaired '%c' in '%.*s'; complete the brackets, or leave them out "
                                "to select every overload and instance",
                                culprit, SLICE_SHOWN(pattern));
    case PATTERN_STRAY_CHARACTER:
        return selection_format("stray '%c' in '%.*s'; %s", culprit, SLICE_SHOWN(pattern),
                                advice_on(culprit));
    default:
        return selection_format("the rule names no function; write a name, or '*' for all");
    }
}

char *rule_parse(struct rule *rule, const char *text, struct text_pool *pool)
{
    *rule = (struct rule){.shown = {.text = text, .pattern = text}, .pattern.name = text};
    /* Long selections are mostly bare names, and every compilation reads them. */
    if (!text[word_length(text)] && !strchr(text, '\xE2'))
        return NULL;

    rule->shown.excludes = *text == '!';
    if (rule->shown.excludes)
        text += 1 + strspn(text + 1, " ");
    struct slice pattern = {text, strlen(text)};
    char *message = strchr(text, ' ') ? parse_tail(rule, &pattern, pool) : NULL;
    if (message)
        return message;
    pattern = unquoted(pattern);

    char culprit;
    enum pattern_fault fault = pattern_compile(&rule->pattern, pattern, pool, &culprit);
    if (fault)
        return explain(fault, pattern, culprit);
    rule->shown.pattern = pattern.start[pattern.length]
                              ? text_pool_copy(pool, pattern.start, pattern.length)
                              : pattern.start;
    rule->shown.has_wildcard =
        strchr(rule->pattern.name, GLOB_ANY_RUN) || strchr(rule->pattern.name, GLOB_ANY_ONE);
    return NULL;
}
