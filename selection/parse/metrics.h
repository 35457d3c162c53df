/* The options that start with '+'. */
#ifndef SELPROF_SELECTION_PARSE_METRICS_H
#define SELPROF_SELECTION_PARSE_METRICS_H

#include "selection/base/memory.h"
#include "selection/base/text.h"
#include "selection/base/types.h"

/* Of an enum selprof_metric, without the '+'. */
const char *metrics_name(unsigned metric);

/* A '+' before a letter. Others are an operator's, as in `Money::operator +`. */
bool metrics_is_option(struct slice word);

/* Returns NULL, or the error's cause and the way out, which the caller frees. */
char *metrics_parse(struct selection_rule *rule, struct slice word, struct text_pool *pool);

#endif
