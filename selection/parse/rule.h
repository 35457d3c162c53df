/* Parsing one line: [!]PATTERN [in FILEGLOB] [OPTION...] */
#ifndef SELPROF_SELECTION_PARSE_RULE_H
#define SELPROF_SELECTION_PARSE_RULE_H

#include "selection/base/types.h"
#include "selection/parse/pattern.h"

struct rule {
    struct selection_rule shown; /* the part that selection.h exposes */
    struct pattern pattern;
    const char *file_glob; /* compiled, or NULL */
};

/* `text` has no comment, no outer blanks and no blank but the space, and must outlive the rule.
 * Returns NULL, or the error's cause and the way out, which the caller frees. */
char *rule_parse(struct rule *rule, const char *text, struct text_pool *pool);

bool rule_reaches_system_headers(const struct rule *rule);

#endif
