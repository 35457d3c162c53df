#include "plugin/lower/placeholders.h"

#include "plugin/support/assembly.h"

namespace
{

constexpr const char *PLACEHOLDER = "selprof placeholder";
constexpr const char *PIN = "# selprof pin";

enum input { KIND, SUBJECT, AMOUNT };

/* In the inliner's units of time, where most instructions are 1: a few nanoseconds at most. */
constexpr int BRIEF_TIME = 16;
constexpr unsigned MAX_BRIEF_BLOCKS = 200;

const gasm *as_asm_with(const char *text, const gimple *statement)
{
    const gasm *found = dyn_cast<const gasm *>(statement);
    return found && strcmp(gimple_asm_string(found), text) == 0 ? found : nullptr;
}

tree input_of(const gasm *statement, unsigned index)
{
    return TREE_VALUE(gimple_asm_input_op(statement, index));
}

bool pins_needed_value(const gimple *pin)
{
    tree value = input_of(as_a<const gasm *>(pin), 0);
    return TREE_CODE(value) == SSA_NAME && !has_single_use(value);
}

/* GCC makes one instruction of sqrt, and calls the function only to set errno. */
bool only_sets_errno(const gimple *statement)
{
    if (!gimple_call_builtin_p(statement, BUILT_IN_NORMAL) ||
        associated_internal_fn(callee_of(statement)) == IFN_LAST ||
        !single_pred_p(gimple_bb(statement)))
        return false;
    return single_pred_edge(gimple_bb(statement))->probability <=
               profile_probability::very_unlikely() &&
           gimple_vdef(statement);
}

bool reaches_exit_soon(gimple_stmt_iterator position, int64_t site, int time, unsigned &blocks)
{
    if (++blocks > MAX_BRIEF_BLOCKS)
        return false;
    for (; !gsi_end_p(position); gsi_next(&position)) {
        gimple *statement = gsi_stmt(position);
        placeholder found = read_placeholder(statement);
        if (found.is(probe_kind::exit) && found.subject == site)
            return true;
        if (found.is_choice())
            return false;
        if (found || is_pin(statement) || only_sets_errno(statement))
            continue;
        if (is_real_call(statement) || is_opaque_asm(statement) ||
            gimple_has_volatile_ops(statement) || stmt_can_throw_internal(cfun, statement))
            return false;
        if ((time += estimate_num_insns(statement, &eni_time_weights)) > BRIEF_TIME)
            return false;
    }
    edge next;
    edge_iterator edges;
    FOR_EACH_EDGE(next, edges, gsi_bb(position)->succs) {
        if (next->dest == EXIT_BLOCK_PTR_FOR_FN(cfun) ||
            !reaches_exit_soon(gsi_start_bb(next->dest), site, time, blocks))
            return false;
    }
    return true;
}

} // namespace

gimple *build_placeholder(const placeholder &what, bool orders_memory)
{
    assembly made(PLACEHOLDER);
    made.in("i", build_int_cst(integer_type_node, static_cast<int>(what.kind)))
        .in("i", build_int_cst(long_long_integer_type_node, what.subject));
    if (what.is_choice())
        made.out("=r", what.value);
    else if (what.value)
        made.in("r", what.value);
    return (orders_memory ? made.clobber("memory") : made).build();
}

placeholder read_placeholder(const gimple *statement)
{
    const gasm *found = as_asm_with(PLACEHOLDER, statement);
    if (!found)
        return {};
    placeholder what = {static_cast<probe_kind>(tree_to_shwi(input_of(found, KIND))),
                        tree_to_shwi(input_of(found, SUBJECT)), NULL_TREE};
    if (what.is_choice())
        what.value = TREE_VALUE(gimple_asm_output_op(found, 0));
    else if (gimple_asm_ninputs(found) > AMOUNT)
        what.value = input_of(found, AMOUNT);
    return what;
}

edge edge_if_chosen(const gimple *choice)
{
    gcond *condition = safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(gimple_bb(choice))));
    if (!condition || gimple_cond_lhs(condition) != read_placeholder(choice).value)
        return nullptr;
    edge if_true, if_false;
    extract_true_false_edges_from_block(gimple_bb(choice), &if_true, &if_false);
    bool holds_if_chosen =
        (gimple_cond_code(condition) == NE_EXPR) == integer_zerop(gimple_cond_rhs(condition));
    return holds_if_chosen ? if_true : if_false;
}

void remove_placeholder(gimple *statement)
{
    if (!read_placeholder(statement).is_choice()) {
        remove_statement(statement);
        return;
    }
    gimple_stmt_iterator position = gsi_for_stmt(statement);
    gsi_remove(&position, true);
}

void settle_choice(gimple *choice, bool answer)
{
    replace_uses_by(read_placeholder(choice).value,
                    constant_boolean_node(answer, boolean_type_node));
    remove_statement(choice);
}

gimple *build_pin(const char *constraint, tree value)
{
    return assembly(PIN).in(constraint, value).build();
}

bool is_pin(const gimple *statement)
{
    return as_asm_with(PIN, statement);
}

void list_placeholders(function *body, probe_kind kind, vec<gimple *> &found)
{
    if (has_placeholders)
        for_each_statement(body, [&](gimple *statement) {
            if (read_placeholder(statement).is(kind))
                found.safe_push(statement);
        });
}

void collect_placeholders(function *body, vec<gimple *> &placeholders)
{
    placeholders.truncate(0);
    for_each_statement(body, [&](gimple *statement) {
        if (is_pin(statement) && !pins_needed_value(statement)) {
            remove_statement(statement);
        } else if (read_placeholder(statement)) {
            gimple_set_uid(statement, placeholders.length());
            placeholders.safe_push(statement);
        }
    });
}

const gimple *inseparable_from(gimple *statement)
{
    probe_kind kind = read_placeholder(statement).kind;
    gimple_stmt_iterator position = gsi_for_stmt(statement);
    for (gsi_prev(&position); !gsi_end_p(position); gsi_prev(&position)) {
        gimple *before = gsi_stmt(position);
        placeholder found = read_placeholder(before);
        if (found.is(kind))
            return before;
        if (found || is_annotation(before) || is_pin(before))
            continue;
        if (!is_gimple_assign(before) || gimple_could_trap_p(before) ||
            gimple_has_volatile_ops(before))
            break;
    }
    return nullptr;
}

bool exits_soon(gimple *entry)
{
    unsigned blocks = 0;
    return reaches_exit_soon(gsi_for_stmt(entry), read_placeholder(entry).subject, 0, blocks);
}
