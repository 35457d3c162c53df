/* What to tell the author of an invalid pattern. */
#ifndef SELPROF_SELECTION_PARSE_ADVICE_H
#define SELPROF_SELECTION_PARSE_ADVICE_H

#include "selection/parse/pattern.h"

/* The cause of what pattern_compile() found and the way out, which the caller frees. */
char *advice_on_pattern(enum pattern_error error, struct slice pattern, char bad_character);

#endif
