/* A rule's options: which there are, and which go together. */
#ifndef SELPROF_SELECTION_PARSE_OPTION_H
#define SELPROF_SELECTION_PARSE_OPTION_H

#include "selection/base/memory.h"
#include "selection/base/text.h"
#include "selection/base/types.h"

#define OPTION_LIST                                                                   \
    "the options are auto, time, count, trace, +METRIC, by=VALUE, calls, inside and " \
    "probes=START,END"

const char *option_mode_name(enum selection_mode mode);

/* Whether the word is an option, or starts like one that takes a value. */
bool option_is_meant_by(struct slice word);

/* The one-word option that this is a misspelling of, or NULL. */
const char *option_nearest(const char *word);

/* Call the first for each option of a rule, and then the second to check that they go together.
 * `plain` is the set of one-word options so far, and starts at 0. Both return NULL, or the error's
 * cause and the way out, which the caller frees. */
char *option_parse(struct selection_rule *rule, unsigned *plain, struct slice word,
                   struct text_pool *pool);
char *option_finish(struct selection_rule *rule, unsigned plain);

#endif
