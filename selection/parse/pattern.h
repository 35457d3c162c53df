/* Compiling the two globs of a rule: the one on names and the one on files. */
#ifndef SELPROF_SELECTION_PARSE_PATTERN_H
#define SELPROF_SELECTION_PARSE_PATTERN_H

#include "selection/base/memory.h"
#include "selection/base/text.h"

/* Compiled globs in canonical spelling. */
struct pattern {
    const char *name;
    const char *parameters; /* NULL for every overload */
    unsigned qualifiers;    /* 0 for any */
};

enum pattern_error {
    PATTERN_OK,
    PATTERN_NAMELESS,
    PATTERN_TWO_NAMES,
    PATTERN_UNPAIRED_BRACKET,
    PATTERN_STRAY_CHARACTER
};

/* For the last two errors, sets *bad_character to the character. */
enum pattern_error pattern_compile(struct pattern *pattern, struct slice source,
                                   struct text_pool *pool, char *bad_character);

/* A compiled glob on the whole of an absolute path. */
const char *pattern_compile_file(struct slice source, struct text_pool *pool);

#endif
