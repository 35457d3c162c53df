/* What became of each rule of a selection in some binaries. */
#ifndef SELPROF_CLI_CHECK_FATE_H
#define SELPROF_CLI_CHECK_FATE_H

#include "cli/check/inventory.h"

enum finding {
    FINDING_PROBED,
    FINDING_SKIPPED,
    FINDING_EXCLUDED,
    FINDING_UNPROBED, /* the binary has its code, but not in a catalog */
    FINDING_CALLED,   /* its code is elsewhere */
    FINDING_UNSEEN,   /* the same, and the rule has `calls`, but no call has probes */
    FINDINGS
};

struct fate {
    const struct selection_rule *rule;
    bool matched;                   /* if no function is listed, later rules have overridden it */
    GPtrArray *functions[FINDINGS]; /* struct function, of which the rule is the last to match */
};

/* An array of struct fate, one for each rule. */
GArray *fate_of_rules(const struct selection *selection, const struct inventory *inventory);

/* Whether the rule failed to do what it asks for. */
bool fate_is_finding(const struct fate *fate);

#endif
