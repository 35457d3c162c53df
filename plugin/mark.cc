/* Marking. It comes before any inlining, so that counts are those of the source. */
#include "plugin/mark.h"

#include "abi/probe.h"
#include "plugin/callees.h"
#include "plugin/catalog.h"
#include "plugin/meters.h"
#include "plugin/obstacle.h"
#include "plugin/own_probes.h"
#include "plugin/passes.h"

namespace
{

unsigned site_flags_of(const choice &chosen)
{
    return (chosen.mode == SELECTION_TIME ? SELPROF_SITE_TIMED : 0) |
           (chosen.rule->has_wildcard ? 0 : SELPROF_SITE_NAMED) |
           (chosen.rule->trace ? SELPROF_SITE_TRACED : 0) |
           (chosen.is_coroutine_body ? SELPROF_SITE_RESUMED : 0);
}

void mark_body(function *body, const marker &what, const selection_rule &rule)
{
    gimple_seq statements = gimple_body(body->decl);
    if (what.kind == marker_kind::count) {
        gimple_seq counted = build_marker(what, NULL_TREE, DECL_SOURCE_LOCATION(body->decl));
        gimple_seq_add_seq(&counted, statements);
        set_marked_body(body, counted, IS_COUNTED);
    } else {
        statements = with_entry_and_exits(body, statements, meter_maker(what, rule),
                                          what.site_flags & SELPROF_SITE_RESUMED);
        set_marked_body(body, statements, HAS_OWN_SITE);
    }
}

/* Counts and hooks see only a coroutine's start. With `calls`, an inline copy of a function that
 * is compiled elsewhere has the probes around it. */
bool is_covered_elsewhere(const function *body, const choice &chosen)
{
    if (chosen.is_coroutine_body)
        return chosen.mode == SELECTION_COUNT || chosen.rule->probes;
    return chosen.rule->calls && DECL_EXTERNAL(body->decl);
}

} // namespace

marker marker_of(const choice &chosen)
{
    if (chosen.mode == SELECTION_COUNT)
        return {marker_kind::count, chosen.id(), 0};
    return {marker_kind::entry, chosen.id(), site_flags_of(chosen)};
}

void set_marked_body(function *body, gimple_seq statements, const char *note)
{
    gimple_set_body(body->decl, statements);
    add_note(body->decl, note);
    /* This makes a GCC without the plugin drop the markers, and reach the catalog's message. */
    body->has_simduid_loops = true;
}

void forbid_inlining(tree decl)
{
    if (!DECL_DISREGARD_INLINE_LIMITS(decl))
        DECL_UNINLINABLE(decl) = DECL_NO_INLINE_WARNING_P(decl) = true;
}

unsigned mark_function(function *body)
{
    if (seen_error())
        return 0;
    find_obstacles();
    mark_calls(body);
    choice chosen(body->decl);
    if (!chosen.rule || is_covered_elsewhere(body, chosen))
        return 0;

    const char *obstacle = chosen.rule->probes
                               ? obstacle_to_hooks(body, chosen.rule->has_cyg_probes)
                               : obstacle_to_probes(body, chosen.mode != SELECTION_COUNT);
    if (obstacle && !chosen.rule->has_wildcard && !chosen.is_coroutine_body)
        warning_at(DECL_SOURCE_LOCATION(body->decl), 0, "selprof: %s:%u: %qs is not probed: %s",
                   selection_path(), chosen.rule->line, chosen.facts.name, obstacle);
    add_to_catalog(chosen, obstacle);
    if (obstacle)
        return 0;
    if (chosen.rule->probes)
        add_own_probes(body, chosen);
    else
        mark_body(body, marker_of(chosen), *chosen.rule);
    return 0;
}

/* The runtime does not see __builtin_longjmp or a goto out of a nested function, nor any jump
 * in a library whose host has no probes. */
void mark_jump_targets()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        const function *body = DECL_STRUCT_FUNCTION(node->decl);
        if (body && (body->calls_setjmp || body->has_nonlocal_label) &&
            !obstacle_to_probes(body, false))
            add_note(node->decl, IS_JUMP_TARGET);
    }
}
