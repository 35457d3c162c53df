#include "plugin/mark/callees.h"

#include "plugin/mark/meters.h"
#include "plugin/mark/parts.h"
#include "plugin/mark/values.h"
#include "plugin/select/catalog.h"
#include "plugin/select/hooks.h"
#include "plugin/select/obstacle.h"
#include "plugin/support/declarations.h"
#include "plugin/support/roots.h"
#include "selection/base/text.h"

namespace
{

bool has_calls_rule;
void (*parse_file)();

struct hidden_builtin {
    tree decl;
    built_in_function code;
};

vec<hidden_builtin> hidden_builtins;

/* An inline copy of a library's function does not count. */
bool is_compiled_here(tree decl)
{
    const cgraph_node *node = cgraph_node::get(decl);
    return node && node->definition && !node->weakref && !DECL_EXTERNAL(decl);
}

/* Most builtins, such as __builtin_expect and alloca, stand for no function. */
bool is_real_function(tree decl)
{
    if (!fndecl_built_in_p(decl))
        return true;
    return fndecl_built_in_p(decl, BUILT_IN_NORMAL) &&
           !(flags_from_decl_or_type(decl) & ECF_MAY_BE_ALLOCA) &&
           (!called_as_built_in(decl) ||
            (DECL_ASSEMBLER_NAME_SET_P(decl) && DECL_ASSEMBLER_NAME(decl) != DECL_NAME(decl)));
}

bool may_have_probed_calls(tree callee)
{
    return callee && is_real_function(callee) && !is_compiled_here(callee) && !is_hook(callee);
}

/* The calls in such a copy are the library's, and happen here only at some levels of -O. One
 * that checks its arguments even calls the function that it stands for. */
bool is_library_code(tree decl)
{
    return DECL_EXTERNAL(decl) &&
           (DECL_IN_SYSTEM_HEADER(decl) ||
            (DECL_DISREGARD_INLINE_LIMITS(decl) && choice(decl, choice::CALLEE).rule));
}

struct call_marker : marker {
    const selection_rule *rule;
};

/* What goes before a call of this function; of no kind if it is not selected. */
call_marker marker_for(tree callee)
{
    static id_map<call_marker> *known = new id_map<call_marker>;
    constexpr uint64_t FIRST_KEY = 2;
    if (const call_marker *found = known->get(DECL_UID(callee) + FIRST_KEY))
        return *found;
    choice chosen(callee, choice::CALLEE);
    call_marker made = {};
    if (chosen.rule) {
        add_to_catalog(chosen, nullptr);
        made = {marker_of(chosen), chosen.rule};
        /* If its external definition is probed, the report trusts that to see every call. */
        if (!DECL_IN_SYSTEM_HEADER(callee))
            forbid_inlining(callee);
    }
    known->put(DECL_UID(callee) + FIRST_KEY, made);
    return made;
}

struct call_walk {
    const choice *owner;
    bool takes_callees, has_marked, is_in_cleanup;
};

/* Only C++'s lowering passes an exception on from a handler. The other way is one that GCC cannot
 * lower within a clean-up. */
gimple_seq with_unwind(gcall *call, gimple_seq inner, const probe_maker &probes, bool is_in_cleanup)
{
    bool has_handlers = lang_hooks.eh_protect_cleanup_actions;
    if (!flag_exceptions || gimple_call_nothrow_p(call) || (is_in_cleanup && !has_handlers))
        return inner;
    gimple_seq handler = probes.make(marker_kind::unwind, NULL_TREE, gimple_location(call));
    if (!has_handlers)
        handler = gimple_build_eh_else(gimple_build_nop(), handler);
    gimple *region =
        gimple_build_try(inner, handler, has_handlers ? GIMPLE_TRY_CATCH : GIMPLE_TRY_FINALLY);
    gimple_set_location(region, gimple_location(call));
    return region;
}

/* By now its arguments have been evaluated. `inner` is the call, with any markers that it has. */
gimple_seq with_markers(gcall *call, gimple_seq inner, const call_marker &what, bool is_in_cleanup)
{
    location_t location = gimple_location(call);
    if (what.kind == marker_kind::none)
        return inner;
    if (what.kind == marker_kind::count || gimple_call_must_tail_p(call)) {
        gimple_seq counted =
            build_marker({marker_kind::count, what.function, 0}, NULL_TREE, location);
        gimple_seq_add_seq(&counted, inner);
        return counted;
    }
    meter_maker meters(what, *what.rule);
    value_maker probes(meters, *what.rule, what.function, {gimple_call_fndecl(call), call});
    gimple_seq marked = probes.make(marker_kind::entry, NULL_TREE, location);
    gimple_seq_add_seq(&marked, with_unwind(call, inner, probes, is_in_cleanup));
    if (!gimple_call_noreturn_p(call))
        gimple_seq_add_seq(&marked, probes.make(marker_kind::exit, NULL_TREE, location));
    return marked;
}

/* GCC's own calls for exceptions and OpenMP are not the source's, but for the wait at a lock. */
bool is_call_of_source(const gcall *call)
{
    tree callee = gimple_call_fndecl(call);
    if (!callee)
        return !gimple_call_internal_p(call);
    const char *name = symbol_of(callee);
    if (starts_with(name, "GOMP_"))
        return starts_with(name, "GOMP_critical") && strstr(name, "_start");
    return is_real_function(callee) && is_real_call(call) && !is_hook(callee) &&
           !starts_with(name, "__cxa_") && !starts_with(name, "GOACC_") &&
           !(starts_with(name, "omp_") && called_as_built_in(callee));
}

call_marker row_for(const gcall *call, const choice &owner)
{
    static const selection_rule without_metrics = {};
    /* No exit can follow these two kinds. */
    if (gimple_call_must_tail_p(call) || gimple_call_flags(call) & ECF_RETURNS_TWICE ||
        !is_call_of_source(call))
        return {};
    tree callee = gimple_call_fndecl(call);
    const char *name =
        !callee ? nullptr
        : lang_GNU_Fortran() && !DECL_ARTIFICIAL(callee) && !fndecl_built_in_p(callee)
            ? IDENTIFIER_POINTER(DECL_NAME(callee))
            : symbol_of(callee);
    return {add_part(owner, SELPROF_PART_CALL, gimple_location(call), name), &without_metrics};
}

tree mark_statement(gimple_stmt_iterator *position, bool *is_handled, walk_stmt_info *walk)
{
    call_walk &state = *static_cast<call_walk *>(walk->info);
    gimple *statement = gsi_stmt(*position);
    if (gimple_code(statement) == GIMPLE_TRY && !state.is_in_cleanup) {
        walk_gimple_seq_mod(gimple_try_eval_ptr(statement), mark_statement, nullptr, walk);
        state.is_in_cleanup = true;
        walk_gimple_seq_mod(gimple_try_cleanup_ptr(statement), mark_statement, nullptr, walk);
        state.is_in_cleanup = false;
        *is_handled = true;
    }
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call)
        return NULL_TREE;
    tree callee = state.takes_callees ? gimple_call_fndecl(call) : NULL_TREE;
    call_marker what = may_have_probed_calls(callee) ? marker_for(callee) : call_marker{};
    call_marker row = state.owner ? row_for(call, *state.owner) : call_marker{};
    if (what.kind == marker_kind::none && row.kind == marker_kind::none)
        return NULL_TREE;
    /* A stand-in holds the call's place, and the walk goes on after all that follows it. */
    gsi_insert_after(position, gimple_build_nop(), GSI_SAME_STMT);
    gsi_remove(position, false);
    gimple_seq marked =
        with_markers(call, gimple_seq_alloc_with_stmt(call), what, state.is_in_cleanup);
    gsi_insert_seq_after(position, with_markers(call, marked, row, state.is_in_cleanup),
                         GSI_CONTINUE_LINKING);
    *is_handled = state.has_marked = true;
    return NULL_TREE;
}

tree hide_if_builtin(tree *expression, int *, void *)
{
    tree callee = TREE_CODE(*expression) == CALL_EXPR ? get_callee_fndecl(*expression) : NULL_TREE;
    /* GCC itself makes calls of those that are spelt __builtin_. */
    if (may_have_probed_calls(callee) && fndecl_built_in_p(callee) && !called_as_built_in(callee) &&
        choice(callee, choice::CALLEE).rule) {
        hidden_builtins.safe_push({keep_alive(callee), DECL_FUNCTION_CODE(callee)});
        set_decl_built_in_function(callee, NOT_BUILT_IN, 0);
    }
    return NULL_TREE;
}

void parse_and_hide_builtins()
{
    parse_file();
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        if (!seen_error())
            walk_tree_without_duplicates(&DECL_SAVED_TREE(node->decl), hide_if_builtin, nullptr);
    }
}

} // namespace

void mark_calls(function *body, const choice *owner)
{
    /* Functions that GCC makes later, as for a sanitizer, would come after the catalog. */
    bool takes_callees = has_calls_rule && symtab->state <= CONSTRUCTION &&
                         !is_library_code(body->decl) && !obstacle_to_probes(body);
    if (!takes_callees && !owner)
        return;
    call_walk state = {owner, takes_callees, false, false};
    walk_stmt_info walk = {};
    walk.info = &state;
    gimple_seq statements = gimple_body(body->decl);
    walk_gimple_seq_mod(&statements, mark_statement, nullptr, &walk);
    if (state.has_marked)
        set_marked_body(body, statements, HAS_PROBED_CALLS);
}

void prepare_for_calls()
{
    const selection *rules = loaded_selection();
    for (size_t index = 0; rules && index < selection_rule_count(rules); index++)
        has_calls_rule |= selection_rule_at(rules, index)->calls;
    if (!has_calls_rule)
        return;
    parse_file = lang_hooks.parse_file;
    lang_hooks.parse_file = parse_and_hide_builtins;
}

void restore_builtins()
{
    for (const hidden_builtin &each : hidden_builtins)
        set_decl_built_in_function(each.decl, BUILT_IN_NORMAL, each.code);
    hidden_builtins.release();
}
