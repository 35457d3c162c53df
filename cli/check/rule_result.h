/* The result of each rule of a selection in some binaries: the functions that it decides. */
#ifndef SELPROF_CLI_CHECK_RULE_RESULT_H
#define SELPROF_CLI_CHECK_RULE_RESULT_H

#include "cli/check/inventory.h"

enum finding {
    FINDING_PROBED,
    FINDING_SKIPPED,
    FINDING_EXCLUDED,
    FINDING_UNPROBED, /* the binary has its code, but not in a catalog */
    FINDING_CALLED,   /* its code is elsewhere */
    FINDING_UNSEEN,   /* its code is elsewhere and the rule has `calls`, but no call has probes */
    FINDINGS
};

struct rule_result {
    const struct selection_rule *rule;
    bool matched;                   /* if no function is listed, later rules have overridden it */
    GPtrArray *functions[FINDINGS]; /* struct function, of which the rule is the last to match */
};

/* An array of struct rule_result, one for each rule. */
GArray *rule_results(const struct selection *selection, const struct inventory *inventory);

/* Whether the rule failed to do what it asks for. */
bool rule_result_is_failure(const struct rule_result *result);

#endif
