/* Small steps on GIMPLE statements that several passes take. */
#ifndef SELPROF_PLUGIN_SUPPORT_STATEMENTS_H
#define SELPROF_PLUGIN_SUPPORT_STATEMENTS_H

#include "plugin/support/gcc.h"

/* `visit` may add statements before the one that it is given, and may remove that one. */
template <typename Visitor> void for_each_statement(basic_block block, Visitor visit)
{
    for (auto position = gsi_start_bb(block); !gsi_end_p(position);) {
        gimple *statement = gsi_stmt(position);
        gsi_next(&position);
        visit(statement);
    }
}

template <typename Visitor> void for_each_statement(function *body, Visitor visit)
{
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        for_each_statement(block, visit);
    }
}

/* The reachable blocks, each after those that dominate it. Blocks that `visit` adds are left out.
 */
template <typename Visitor> void for_each_block_in_order(function *body, Visitor visit)
{
    auto_vec<int> order;
    order.safe_grow(n_basic_blocks_for_fn(body));
    order.truncate(pre_and_rev_post_order_compute_fn(body, nullptr, order.address(), false));
    for (int index : order)
        visit(BASIC_BLOCK_FOR_FN(body, index));
}

inline gimple_seq sequence_of(std::initializer_list<gimple *> statements)
{
    gimple_seq sequence = nullptr;
    for (gimple *statement : statements)
        gimple_seq_add_stmt(&sequence, statement);
    return sequence;
}

inline void insert_before(gimple *next, gimple_seq added)
{
    gimple_stmt_iterator position = gsi_for_stmt(next);
    gsi_insert_seq_before(&position, added, GSI_SAME_STMT);
}

/* It may have a virtual definition. */
inline void remove_statement(gimple *statement)
{
    gimple_stmt_iterator position = gsi_for_stmt(statement);
    unlink_stmt_vdef(statement);
    gsi_remove(&position, true);
    release_defs(statement);
}

/* A call that is still one in the machine code, as far as can be told. */
inline bool is_real_call(const gimple *statement)
{
    return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
           !is_inexpensive_builtin(gimple_call_fndecl(statement));
}

/* A call that GCC may merge with an equal one, move or drop. */
inline bool is_pure_call(const gimple *statement)
{
    return is_real_call(statement) && gimple_call_flags(statement) & (ECF_CONST | ECF_PURE);
}

/* The function that a statement calls by name; or null. */
inline tree callee_of(const gimple *statement)
{
    return is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
}

/* An asm statement that may take long, trap or switch stacks. One that only computes a value, or
 * that holds nothing but a comment, is like any other few instructions. */
inline bool is_opaque_asm(const gimple *statement)
{
    const gasm *found = dyn_cast<const gasm *>(statement);
    if (!found || (!gimple_asm_volatile_p(found) && !gimple_asm_clobbers_memory_p(found)))
        return false;
    const char *text = gimple_asm_string(found);
    return *text && (*text != '#' || strchr(text, '\n'));
}

/* It becomes no instruction. */
inline bool is_annotation(const gimple *statement)
{
    auto code = gimple_code(statement);
    return code == GIMPLE_DEBUG || code == GIMPLE_LABEL || code == GIMPLE_NOP ||
           code == GIMPLE_PREDICT || gimple_clobber_p(statement);
}

inline bool is_in_loop(const gimple *statement)
{
    return gimple_bb(statement)->loop_father && loop_outer(gimple_bb(statement)->loop_father);
}

#endif
