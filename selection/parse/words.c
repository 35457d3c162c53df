#include "selection/parse/words.h"

static bool is_quote(char character)
{
    return character == '"' || character == '\'';
}

struct slice words_unquoted(struct slice text)
{
    if (text.length >= 2 && is_quote(*text.start) && text.start[text.length - 1] == *text.start)
        return (struct slice){text.start + 1, text.length - 2};
    return text;
}

struct slice words_take_last(struct slice *rest)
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
