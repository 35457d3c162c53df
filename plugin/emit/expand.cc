#include "plugin/emit/expand.h"

#include "plugin/emit/return_points.h"
#include "plugin/lower/pure_calls.h"
#include "plugin/lower/tail_calls.h"
#include "plugin/support/notes.h"
#include "plugin/support/port.h"

unsigned expand_probes(function *body)
{
    note_tail_calls(body);
    if (!has_placeholders && !has_note(body->decl, IS_JUMP_TARGET))
        return 0;
    find_saved_calls(body);
    label_return_points(body);
    auto_vec<gimple *> placeholders;
    collect_placeholders(body, placeholders);
    if (!placeholders.is_empty() || has_note(body->decl, IS_JUMP_TARGET))
        port::expand(body, placeholders);
    forget_sites();
    has_placeholders = false;
    return TODO_update_ssa;
}
