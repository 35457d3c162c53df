#include "plugin/emit/expand.h"

#include "plugin/lower/sites.h"
#include "plugin/support/port.h"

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
