/* What to tell the author of a faulty pattern. */
#ifndef SELPROF_SELECTION_PARSE_ADVICE_H
#define SELPROF_SELECTION_PARSE_ADVICE_H

#include "selection/parse/pattern.h"

/* The cause of what pattern_compile() found and the way out, which the caller frees. */
char *advice_on_pattern(enum pattern_fault fault, struct slice pattern, char culprit);

#endif
