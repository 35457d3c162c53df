/* A rule's options: which there are, and which go together. */
#ifndef SELPROF_SELECTION_PARSE_OPTION_H
#define SELPROF_SELECTION_PARSE_OPTION_H

#include "selection/base/memory.h"
#include "selection/base/text.h"
#include "selection/selection.h"

#define OPTION_LIST "the options are auto, time, count, trace, +METRIC, calls and probes=START,END"

bool option_is_meant_by(struct slice word);

/* The one-word option that this is a misspelling of, or NULL. */
const char *option_nearest(const char *word);

/* Parse each option of a rule and then settle them. `plain` gathers the one-word options, and
 * starts at 0. Both return NULL, or the fault's cause and the way out, which the caller frees. */
char *option_parse(struct selection_rule *rule, unsigned *plain, struct slice word,
                   struct text_pool *pool);
char *option_settle(struct selection_rule *rule, unsigned plain);

#endif
