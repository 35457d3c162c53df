/* Matching one function against the rules. */
#ifndef SELPROF_SELECTION_MATCH_MATCH_H
#define SELPROF_SELECTION_MATCH_MATCH_H

#include "selection/match/index.h"

/* Returns the number of the last rule that matches, or 0. Unless `matched` is NULL, also sets
 * matched[number - 1] for every rule that does. */
uint32_t match_rules(const struct rule *rules, const struct rule_index *index,
                     const struct selection_function *function, bool *matched);

#endif
