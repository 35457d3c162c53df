/* The option probes=START,END or probes=cyg. */
#ifndef SELPROF_SELECTION_PARSE_PROBES_H
#define SELPROF_SELECTION_PARSE_PROBES_H

#include "selection/base/memory.h"
#include "selection/base/text.h"
#include "selection/selection.h"

bool probes_is_option(struct slice word);

/* Returns NULL, or the fault's cause and the way out, which the caller frees. */
char *probes_parse(struct selection_rule *rule, struct slice word, struct text_pool *pool);

#endif
