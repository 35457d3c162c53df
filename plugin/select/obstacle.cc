#include "plugin/select/obstacle.h"

#include "abi/catalog.h"
#include "plugin/select/hooks.h"

namespace
{

/* By DECL_UID. They run while the program is being relocated, before the runtime can. */
bitmap resolvers_and_callees;
bitmap hooks_and_callees;

/* In such a set: a function that is unknown, or that may come from another file. */
constexpr unsigned FOREIGN_CALLEE = 0;

void add_with_callees(tree decl, bitmap found);

tree visit_expression(tree *expression, int *, void *found)
{
    if (TREE_CODE(*expression) == CALL_EXPR && CALL_EXPR_FN(*expression))
        add_with_callees(get_callee_fndecl(*expression), static_cast<bitmap>(found));
    return NULL_TREE;
}

tree visit_statement(gimple_stmt_iterator *position, bool *, walk_stmt_info *walk)
{
    const gimple *statement = gsi_stmt(*position);
    if (is_gimple_call(statement) && !gimple_call_internal_p(statement))
        add_with_callees(gimple_call_fndecl(statement), static_cast<bitmap>(walk->info));
    return NULL_TREE;
}

void add_with_callees(tree decl, bitmap found)
{
    if (!decl || !DECL_INITIAL(decl) || (TREE_PUBLIC(decl) && !DECL_DISREGARD_INLINE_LIMITS(decl)))
        bitmap_set_bit(found, FOREIGN_CALLEE);
    if (!decl || !bitmap_set_bit(found, DECL_UID(decl)))
        return;
    walk_stmt_info walk = {};
    walk.info = found;
    if (gimple_body(decl))
        walk_gimple_seq(gimple_body(decl), visit_statement, nullptr, &walk);
    else
        walk_tree_without_duplicates(&DECL_SAVED_TREE(decl), visit_expression, found);
}

} // namespace

void find_obstacles()
{
    if (resolvers_and_callees)
        return;
    /* GCC frees its own obstack before a sanitizer adds its functions. */
    static bitmap_obstack memory;
    bitmap_obstack_initialize(&memory);
    resolvers_and_callees = BITMAP_ALLOC(&memory);
    hooks_and_callees = BITMAP_ALLOC(&memory);
    cgraph_node *node;
    FOR_EACH_FUNCTION(node) {
        if (is_hook(node->decl))
            add_with_callees(node->decl, hooks_and_callees);
        tree ifunc = lookup_attribute("ifunc", DECL_ATTRIBUTES(node->decl));
        tree name = ifunc && TREE_VALUE(ifunc) ? TREE_VALUE(TREE_VALUE(ifunc)) : NULL_TREE;
        if (!name || TREE_CODE(name) != STRING_CST)
            continue;
        if (auto *resolver =
                cgraph_node::get_for_asmname(get_identifier(TREE_STRING_POINTER(name))))
            add_with_callees(resolver->decl, resolvers_and_callees);
    }
}

bool may_run_in_resolver(const function *body)
{
    return bitmap_bit_p(resolvers_and_callees, DECL_UID(body->decl));
}

bool hooks_stay_in_file()
{
    return !bitmap_bit_p(hooks_and_callees, FOREIGN_CALLEE);
}

const char *obstacle_to_probes(const function *body)
{
    if (lookup_attribute("naked", DECL_ATTRIBUTES(body->decl)))
        return "it is naked";
    /* GCC's own flag for this is set on every function, unless -pg or the like is on. */
    if (lookup_attribute("no_instrument_function", DECL_ATTRIBUTES(body->decl)))
        return "it has the attribute no_instrument_function";
    if (may_run_in_resolver(body))
        return "it is an ifunc resolver, or one calls it";
    if (is_hook(body->decl))
        return SELPROF_SKIPPED_HOOK;
    return nullptr;
}

const char *obstacle_to_calls(const function *body)
{
    if (lookup_attribute("omp declare target", DECL_ATTRIBUTES(body->decl)) ||
        lookup_attribute("omp target entrypoint", DECL_ATTRIBUTES(body->decl)))
        return "it is also compiled for an accelerator, which has no own probes or metrics";
    return obstacle_to_probes(body);
}

const char *obstacle_to_hooks(const function *body, bool needs_address)
{
    if (const char *obstacle = obstacle_to_calls(body))
        return obstacle;
    if (has_musttail(body))
        return "it has a musttail call, which leaves no place for an end probe";
    if (bitmap_bit_p(hooks_and_callees, DECL_UID(body->decl)))
        return "a probe calls it, and would so call itself";
    if (needs_address && DECL_EXTERNAL(body->decl) && DECL_DISREGARD_INLINE_LIMITS(body->decl))
        return "it is extern and always_inline, and so has no address";
    return nullptr;
}
