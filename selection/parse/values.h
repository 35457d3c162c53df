/* The options by=VALUE and +sum=VALUE. */
#ifndef SELPROF_SELECTION_PARSE_VALUES_H
#define SELPROF_SELECTION_PARSE_VALUES_H

#include "selection/base/memory.h"
#include "selection/base/text.h"
#include "selection/base/types.h"

bool values_is_option(struct slice word);

/* Returns NULL, or the error's cause and the way out, which the caller frees. */
char *values_parse(struct selection_rule *rule, struct slice word, struct text_pool *pool);

#endif
