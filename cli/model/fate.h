/* What became of each rule of a selection in some binaries. */
#ifndef SELPROF_CLI_MODEL_FATE_H
#define SELPROF_CLI_MODEL_FATE_H

#include "cli/model/inventory.h"

enum verdict {
    VERDICT_PROBED,
    VERDICT_SKIPPED,
    VERDICT_EXCLUDED,
    VERDICT_UNPROBED, /* the binary has its code, but not in a catalog */
    VERDICT_CALLED,   /* its code is elsewhere */
    VERDICT_UNSEEN,   /* the same, and the rule has `calls`, but no call has probes */
    VERDICTS
};

struct fate {
    const struct selection_rule *rule;
    bool matched;                   /* if no function is listed, later rules have overridden it */
    GPtrArray *functions[VERDICTS]; /* struct function, of which the rule is the last to match */
};

/* An array of struct fate, one for each rule. */
GArray *fate_of_rules(const struct selection *selection, const struct inventory *inventory);

/* Whether the rule failed to do what it asks for. */
bool fate_is_finding(const struct fate *fate);

#endif
