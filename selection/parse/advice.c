#include "selection/parse/advice.h"

#include "selection/parse/option.h"
#include "selection/parse/words.h"

#include <stdlib.h>

static bool has_keyword(struct slice text, const char *keyword)
{
    while (text.length)
        if (slice_is_in_any_case(words_take_last(&text), keyword))
            return true;
    return false;
}

/* Returns NULL unless the last word of several was surely meant as an option. */
static char *advice_on_option(struct slice pattern)
{
    struct slice word = words_take_last(&pattern);
    if (!pattern.length)
        return NULL;
    char *spelt = selection_format("%.*s", SLICE_SHOWN(word));
    const char *nearest = option_nearest(spelt);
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

static const char *advice_on_stray(char stray)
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

char *advice_on_pattern(enum pattern_error error, struct slice pattern, char bad_character)
{
    char *message = advice_on_option(pattern);
    if (message)
        return message;
    switch (error) {
    case PATTERN_TWO_NAMES: {
        struct slice word = words_take_last(&pattern);
        return selection_format("'%.*s' after '%.*s' is no option; write one name a line, without "
                                "its return type; " OPTION_LIST,
                                SLICE_SHOWN(word), SLICE_SHOWN(pattern));
    }
    case PATTERN_UNPAIRED_BRACKET:
        return selection_format("unpaired '%c' in '%.*s'; complete the brackets, or leave them out "
                                "to select every overload and instance",
                                bad_character, SLICE_SHOWN(pattern));
    case PATTERN_STRAY_CHARACTER:
        return selection_format("stray '%c' in '%.*s'; %s", bad_character, SLICE_SHOWN(pattern),
                                advice_on_stray(bad_character));
    default:
        return selection_format("the rule names no function; write a name, or '*' for all");
    }
}
