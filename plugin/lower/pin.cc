#include "plugin/lower/pin.h"

#include "abi/probe.h"
#include "plugin/lower/placeholders.h"
#include "plugin/support/assembly.h"
#include "plugin/support/notes.h"

namespace
{

/* Less work than this is lost in the probes' own cost, and best left to the optimisers. */
constexpr unsigned STATEMENTS_WORTH_PINNING = 24;

int site_of(const gimple *statement)
{
    int index = static_cast<int>(gimple_uid(statement)) - 1;
    return index < static_cast<int>(sites.length()) && index > NO_SITE ? index : NO_SITE;
}

bool lies_within(int inner, int outer)
{
    while (inner > outer)
        inner = sites[inner].parent;
    return inner == outer;
}

/* A pinned pointer could keep a variable in memory that would have lived in registers. */
bool is_number(tree value)
{
    tree type = TREE_TYPE(value);
    return TREE_CODE(value) == SSA_NAME && !SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value) &&
           (INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type)) && TYPE_MODE(type) != BLKmode;
}

void weigh_sites(function *body)
{
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            const gimple *statement = gsi_stmt(position);
            int index = site_of(statement);
            if (index == NO_SITE)
                continue;
            sites[index].statements +=
                is_gimple_assign(statement) && !gimple_assign_single_p(statement);
            sites[index].has_pure_call |= is_pure_call(statement);
        }
    }
    for (unsigned index = sites.length(); index--;) {
        if (sites[index].parent != NO_SITE)
            sites[sites[index].parent].statements += sites[index].statements;
    }
}

bool is_worth_pinning(const site &each)
{
    return each.flags & SELPROF_SITE_TIMED || each.has_pure_call ||
           each.statements >= STATEMENTS_WORTH_PINNING * each.entries;
}

bool is_used_outside(tree value, int index)
{
    imm_use_iterator uses;
    use_operand_p use;
    bool found = false;
    FOR_EACH_IMM_USE_FAST(use, uses, value) {
        found |= !is_gimple_debug(USE_STMT(use)) && !lies_within(site_of(USE_STMT(use)), index);
    }
    return found;
}

/* GCC crashes on an x87 register that an asm has not asked for. */
const char *anywhere_for([[maybe_unused]] tree value)
{
#ifdef STACK_REGS
    if (IS_STACK_MODE(TYPE_MODE(TREE_TYPE(value))))
        return "f";
#endif
    return "X";
}

/* A result of the site cannot be put off until after its exit. */
void pin_result(gimple_stmt_iterator *position, int index)
{
    gimple *statement = gsi_stmt(*position);
    tree value = gimple_get_lhs(statement);
    if (!value || TREE_CODE(value) != SSA_NAME || stmt_ends_bb_p(statement) ||
        gimple_has_side_effects(statement))
        return;
    /* In a loop, GCC must stay free to put off or drop a call. */
    if (is_pure_call(statement) && is_in_loop(statement))
        return;
    bool is_called_pointer = is_pure_call(statement) && POINTER_TYPE_P(TREE_TYPE(value));
    if (!is_number(value) && !is_called_pointer)
        return;
    while (index != NO_SITE && !is_worth_pinning(sites[index]))
        index = sites[index].parent;
    if (index == NO_SITE || sites[index].entry_loop != gimple_bb(statement)->loop_father ||
        !is_used_outside(value, index))
        return;
    gimple *pin = build_pin(anywhere_for(value), value);
    gimple_set_uid(pin, gimple_uid(statement));
    gsi_insert_after(position, pin, GSI_NEW_STMT);
}

/* Hide where the call's arguments came from, so that it cannot be done before the start probe.
 * In a loop, that would also keep it from leaving the loop. */
void pin_inputs(gimple *statement)
{
    if (is_in_loop(statement) || !is_pure_call(statement) ||
        gimple_call_builtin_p(statement, BUILT_IN_NORMAL) ||
        gimple_call_builtin_p(statement, BUILT_IN_MD))
        return;
    ssa_op_iter operands;
    use_operand_p use;
    FOR_EACH_SSA_USE_OPERAND(use, statement, operands, SSA_OP_USE) {
        tree value = USE_FROM_PTR(use);
        if (!is_number(value))
            continue;
        tree hidden = make_ssa_name(TREE_TYPE(value));
        gimple *pin = assembly("").out("=g", hidden).in("0", value).build();
        insert_before(statement, pin);
        SET_USE(use, hidden);
    }
    update_stmt(statement);
}

} // namespace

void pin_work(function *body)
{
    weigh_sites(body);
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
            gimple *statement = gsi_stmt(position);
            int index = site_of(statement);
            if (index == NO_SITE)
                continue;
            pin_result(&position, index);
        }
    }
}

unsigned pin_work_between_hooks(function *body)
{
    if (has_note(body->decl, CALLS_HOOKS) && !flag_tm)
        for_each_statement(body, pin_inputs);
    return 0;
}
