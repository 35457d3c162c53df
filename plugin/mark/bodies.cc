#include "plugin/mark/bodies.h"

#include "abi/probe.h"
#include "plugin/mark/callees.h"
#include "plugin/mark/loops.h"
#include "plugin/mark/meters.h"
#include "plugin/mark/own_probes.h"
#include "plugin/mark/resolvers.h"
#include "plugin/mark/values.h"
#include "plugin/select/catalog.h"
#include "plugin/select/obstacle.h"

namespace
{

void mark_body(function *body, const marker &what, const selection_rule &rule)
{
    gimple_seq statements = gimple_body(body->decl);
    if (what.kind == marker_kind::count) {
        gimple_seq counted = build_marker(what, NULL_TREE, DECL_SOURCE_LOCATION(body->decl));
        gimple_seq_add_seq(&counted, statements);
        set_marked_body(body, counted, IS_COUNTED);
    } else {
        bool is_resumed = what.site_flags & SELPROF_SITE_RESUMED;
        meter_maker meters(what, rule);
        value_maker probes(meters, rule, what.function,
                           {is_resumed ? NULL_TREE : body->decl, nullptr});
        statements = with_entry_and_exits(body, statements, probes, is_resumed);
        set_marked_body(body, statements, HAS_OWN_SITE);
    }
}

/* Under `count` or `probes=`, only a coroutine's start has probes, and not its body. With `calls`,
 * an inline copy of a function that is compiled elsewhere has the probes around it. */
bool is_covered_elsewhere(const function *body, const choice &chosen)
{
    if (chosen.is_coroutine_body)
        return chosen.is_only_counted() || chosen.rule->probes;
    return chosen.rule->calls && DECL_EXTERNAL(body->decl);
}

const char *obstacle_to(const function *body, const selection_rule &rule)
{
    return rule.probes                            ? obstacle_to_hooks(body, rule.has_cyg_probes)
           : rule.metrics || rule.by || rule.sums ? obstacle_to_calls(body)
                                                  : obstacle_to_probes(body);
}

} // namespace

unsigned mark_function(function *body)
{
    if (seen_error())
        return 0;
    find_obstacles();
    announce_resolver(body);
    choice chosen(body->decl);
    bool is_chosen = chosen.rule && !is_covered_elsewhere(body, chosen);
    const char *obstacle = is_chosen ? obstacle_to(body, *chosen.rule) : nullptr;
    mark_calls(body, is_chosen && !obstacle && chosen.rule->inside ? &chosen : nullptr);
    if (!is_chosen)
        return 0;

    if (obstacle && !chosen.rule->has_wildcard && !chosen.is_coroutine_body)
        warning_at(DECL_SOURCE_LOCATION(body->decl), 0, "selprof: %s:%u: %qs is not probed: %s",
                   selection_path(), chosen.rule->line, chosen.facts.name, obstacle);
    add_to_catalog(chosen, obstacle);
    if (obstacle)
        return 0;
    if (chosen.rule->probes) {
        add_own_probes(body, chosen);
        return 0;
    }
    mark_body(body, marker_of(chosen), *chosen.rule);
    if (chosen.rule->inside)
        note_loop_heads(body);
    if (chosen.rule->inside || flag_openmp || flag_openacc)
        add_note(body->decl, MAY_HAVE_PARTS);
    return 0;
}

/* The runtime does not see __builtin_longjmp or a goto out of a nested function, nor any jump
 * in a library whose host has no probes. */
void mark_jump_targets()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        const function *body = DECL_STRUCT_FUNCTION(node->decl);
        if (body && (body->calls_setjmp || body->has_nonlocal_label) && !obstacle_to_probes(body))
            add_note(node->decl, IS_JUMP_TARGET);
    }
}
