#include "plugin/mark/purity.h"

#include "plugin/mark/marker.h"
#include "plugin/mark/meters.h"
#include "plugin/mark/nothrow.h"
#include "plugin/select/catalog.h"
#include "plugin/select/choice.h"
#include "plugin/support/assembly.h"
#include "plugin/support/call_graph.h"
#include "plugin/support/roots.h"

namespace
{

/* The value is the ECF_ flags that the function should have. */
constexpr const char *HIDDEN_PURITY = "selprof hidden purity";
/* The value lists the ids of the markers in its body. */
constexpr const char *MARKED_IDS = "selprof marked ids";
/* The value is a sealed list that starts with null. Each later item is an id, or a callee's list.
 */
constexpr const char *FUNCTIONS_BENEATH = "selprof functions beneath";
constexpr const char *IS_UNBOUNDED = "selprof unbounded";
constexpr const char *LEADS_TO_RECURSION = "selprof leads to recursion";

/* GCC's dumps print a note in full, which never ends for the list of a recursion. Of a declaration
 * they print only the name. */
tree seal(tree list)
{
    tree holder = build_decl(UNKNOWN_LOCATION, CONST_DECL, NULL_TREE, integer_type_node);
    add_note(holder, FUNCTIONS_BENEATH, list);
    return holder;
}

tree unseal(tree holder)
{
    return note_value(holder, FUNCTIONS_BENEATH);
}

int purity_of(tree decl)
{
    return (TREE_READONLY(decl) ? ECF_CONST : 0) | (DECL_PURE_P(decl) ? ECF_PURE : 0) |
           (DECL_LOOPING_CONST_OR_PURE_P(decl) ? ECF_LOOPING_CONST_OR_PURE : 0);
}

void set_purity(tree decl, int flags)
{
    TREE_READONLY(decl) = (flags & ECF_CONST) != 0;
    DECL_PURE_P(decl) = (flags & ECF_PURE) != 0;
    DECL_LOOPING_CONST_OR_PURE_P(decl) = (flags & ECF_LOOPING_CONST_OR_PURE) != 0;
}

/* The C front end also writes `const` into the type of each call. */
void drop_purity_of_calls(cgraph_node *node)
{
    for (cgraph_edge *call = node->callers; call; call = call->next_caller) {
        tree type = call->call_stmt ? gimple_call_fntype(call->call_stmt) : NULL_TREE;
        if (type && TYPE_READONLY(type))
            gimple_call_set_fntype(call->call_stmt,
                                   build_qualified_type(type, TYPE_QUALS(type) & ~TYPE_QUAL_CONST));
    }
}

/* Visits the functions that have one of the notes, and all that lead to them. */
void for_each_caller_of(std::initializer_list<const char *> notes, void (*visit)(cgraph_node *))
{
    auto has_any = [&](cgraph_node *node) {
        bool is_found = false;
        for (const char *note : notes)
            is_found |= node->definition && has_note(node->decl, note);
        return is_found;
    };
    walk_to_callers(has_any, [&](cgraph_node *node) {
        visit(node);
        return true;
    });
}

/* Shows or hides the purity that functions were declared with. */
void apply_to_declared(void (*action)(tree))
{
    cgraph_node *node;
    FOR_EACH_FUNCTION(node) {
        if (note_value(node->decl, HIDDEN_PURITY))
            action(node->decl);
    }
}

void take_notes_on(function *body)
{
    tree ids = NULL_TREE;
    id_map<bool> listed;
    for_each_statement(body, [&](gimple *statement) {
        marker found = read_marker(statement);
        if (found.kind != marker_kind::none && !listed.put(found.function, true))
            ids = tree_cons(NULL_TREE, build_int_cstu(uint64_type_node, found.function), ids);
    });
    if (ids)
        add_note(body->decl, MARKED_IDS, ids);
    if (number_of_loops(body) > 1)
        add_note(body->decl, IS_UNBOUNDED);
}

/* GCC would delete a constructor that it finds pure. */
vec<gimple *> constructor_effects;

void give_effect(function *body)
{
    gimple_stmt_iterator start = gsi_after_labels(single_succ(ENTRY_BLOCK_PTR_FOR_FN(body)));
    constructor_effects.safe_push(assembly("").build());
    gsi_insert_before_without_update(&start, constructor_effects.last(), GSI_SAME_STMT);
}

/* Under LTO, a file without probes may call into one with them. */
bool takes_part()
{
    return needs_runtime() || flag_generate_lto;
}

class reach_finder
{
  public:
    struct reach {
        tree list; /* as for FUNCTIONS_BENEATH */
        bool has_probes, is_unbounded, is_recursive;
    };

    reach from(cgraph_node *node)
    {
        node = node->ultimate_alias_target();
        if (const reach *known = found.get(node))
            return *known;
        /* A callee that comes upon this entry is part of a recursion. */
        tree list = build_tree_list(NULL_TREE, NULL_TREE);
        TREE_CHAIN(list) = note_value(node->decl, MARKED_IDS);
        reach own = {list, TREE_CHAIN(list) != NULL_TREE, has_note(node->decl, IS_UNBOUNDED),
                     false};
        found.put(node, {list, true, true, true});
        own.is_unbounded |= node->indirect_calls || (!node->definition && !is_cheap(node->decl));
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            if (TREE_THIS_VOLATILE(call->callee->decl)) /* it does not return */
                continue;
            reach beneath = from(call->callee);
            own.has_probes |= beneath.has_probes;
            own.is_unbounded |= beneath.is_unbounded;
            own.is_recursive |= beneath.is_recursive;
            if (beneath.has_probes)
                TREE_CHAIN(list) = tree_cons(NULL_TREE, beneath.list, TREE_CHAIN(list));
        }
        found.put(node, own);
        return own;
    }

  private:
    static bool is_cheap(tree decl)
    {
        return (fndecl_built_in_p(decl) && TREE_READONLY(decl)) || is_meter_function(decl);
    }

    hash_map<cgraph_node *, reach> found;
};

bool has_id(tree list, hash_set<tree> &seen)
{
    if (seen.add(list))
        return false;
    for (tree item = TREE_CHAIN(list); item; item = TREE_CHAIN(item)) {
        if (TREE_CODE(TREE_VALUE(item)) == INTEGER_CST || has_id(TREE_VALUE(item), seen))
            return true;
    }
    return false;
}

void set_purity_of_meters(int flags)
{
    cgraph_node *node;
    FOR_EACH_FUNCTION(node) {
        if (!node->definition && is_meter_function(node->decl))
            set_purity(node->decl, flags);
    }
}

} // namespace

void hide_declared_purity(tree decl)
{
    if (!purity_of(decl) || lookup_attribute("no_instrument_function", DECL_ATTRIBUTES(decl)))
        return;
    /* A C++ declaration may be a template's, which has no name to match yet. */
    if ((!lang_GNU_CXX() || DECL_SAVED_TREE(decl)) && choice(decl).rule)
        hide_purity(decl);
}

void hide_purity_of_callers()
{
    /* A program's own probes are effects like any other. */
    for_each_caller_of({CALLS_HOOKS}, [](cgraph_node *node) {
        set_purity(node->decl, 0);
        if (has_note(node->decl, HIDDEN_PURITY))
            add_note(node->decl, HIDDEN_PURITY, integer_zero_node);
        drop_purity_of_calls(node);
    });
    for_each_caller_of({HAS_OWN_SITE, IS_COUNTED, HAS_PROBED_CALLS}, [](cgraph_node *node) {
        hide_purity(node->decl);
        drop_purity_of_calls(node);
    });
}

void begin_purity_summary()
{
    if (!takes_part())
        return;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
    {
        take_notes_on(node->get_fun());
        if (DECL_STATIC_CONSTRUCTOR(node->decl) || DECL_STATIC_DESTRUCTOR(node->decl))
            give_effect(node->get_fun());
    }
    disguise_markers(true);
    apply_to_declared(show_purity);
}

void end_purity_summary()
{
    if (!takes_part())
        return;
    apply_to_declared(hide_purity);
    disguise_markers(false);
    while (!constructor_effects.is_empty()) {
        gimple_stmt_iterator position = gsi_for_stmt(constructor_effects.pop());
        gsi_remove(&position, false);
    }
}

void begin_purity_propagation()
{
    apply_to_declared(show_purity);
    set_purity_of_meters(ECF_CONST);
}

void end_purity_propagation()
{
    set_purity_of_meters(0);
    reach_finder finder;
    bool has_markers = false;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        has_markers |= has_note(node->decl, MARKED_IDS);
        if (!purity_of(node->decl) || node->inlined_to)
            continue;
        reach_finder::reach beneath = finder.from(node);
        hash_set<tree> seen;
        if (!has_id(beneath.list, seen))
            continue;
        add_note(node->decl, FUNCTIONS_BENEATH, seal(beneath.list));
        if (beneath.is_unbounded)
            add_note(node->decl, IS_UNBOUNDED);
        if (beneath.is_recursive)
            add_note(node->decl, LEADS_TO_RECURSION);
        hide_purity(node->decl);
    }
    apply_to_declared(hide_purity);
    if (has_markers)
        find_nothrow_functions();
}

bool has_hidden_purity(tree decl)
{
    return has_note(decl, FUNCTIONS_BENEATH);
}

void show_purity(tree decl)
{
    set_purity(decl, tree_to_shwi(note_value(decl, HIDDEN_PURITY)));
}

void hide_purity(tree decl)
{
    if (!purity_of(decl))
        return;
    tree flags = build_int_cst(integer_type_node, purity_of(decl));
    if (note_value(decl, HIDDEN_PURITY) != flags)
        add_note(decl, HIDDEN_PURITY, flags);
    set_purity(decl, 0);
}

bool is_unbounded(tree decl)
{
    return has_note(decl, IS_UNBOUNDED);
}

bool leads_to_recursion(tree decl)
{
    return has_note(decl, LEADS_TO_RECURSION);
}

void list_new_functions_beneath(tree decl, vec<uint64_t> &functions)
{
    static auto *listed = new hash_set<tree>;
    auto_vec<tree> pending;
    pending.safe_push(unseal(note_value(decl, FUNCTIONS_BENEATH)));
    while (!pending.is_empty()) {
        tree value = pending.pop();
        if (listed->add(value))
            continue;
        if (TREE_CODE(keep_alive(value)) == INTEGER_CST)
            functions.safe_push(tree_to_uhwi(value));
        else
            for (tree item = TREE_CHAIN(value); item; item = TREE_CHAIN(item))
                pending.safe_push(TREE_VALUE(item));
    }
}
