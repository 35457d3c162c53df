/* After all other optimisation, the port turns placeholders into its probes. */
#include "plugin/passes.h"

#include "plugin/port.h"
#include "plugin/sites.h"

unsigned expand_probes(function *body)
{
    auto_vec<gimple *> placeholders;
    collect_placeholders(body, placeholders);
    if (placeholders.is_empty() && !has_note(body->decl, IS_JUMP_TARGET))
        return 0;
    port::expand(body, placeholders);
    sites.truncate(0);
    return TODO_update_ssa;
}
