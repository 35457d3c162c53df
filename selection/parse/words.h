/* The words of a rule, which are read from the right. */
#ifndef SELPROF_SELECTION_PARSE_WORDS_H
#define SELPROF_SELECTION_PARSE_WORDS_H

#include "selection/base/text.h"

/* Takes the last word off `rest`. Quotes or a backslash keep a blank inside a word. */
struct slice words_take_last(struct slice *rest);

/* The text without the quotes around the whole of it, if it has any. */
struct slice words_unquoted(struct slice text);

#endif
