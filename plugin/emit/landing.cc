#include "plugin/emit/landing.h"

#include "plugin/lower/placeholders.h"
#include "plugin/support/notes.h"
#include "plugin/support/port.h"

namespace
{

bool is_nonlocal_label(const gimple *statement)
{
    const glabel *label = dyn_cast<const glabel *>(statement);
    return label && DECL_NONLOCAL(gimple_label_label(label));
}

bool is_landing_call(const gimple *statement)
{
    return is_gimple_call(statement) &&
           (gimple_call_flags(statement) & ECF_RETURNS_TWICE ||
            gimple_call_builtin_p(statement, BUILT_IN_SETJMP_RECEIVER));
}

void rewind_in_block(basic_block block, tree saved)
{
    for (auto position = gsi_start_bb(block); !gsi_end_p(position); gsi_next(&position)) {
        gimple *statement = gsi_stmt(position);
        if (is_nonlocal_label(statement)) {
            gimple_stmt_iterator start = gsi_after_labels(block);
            gsi_insert_before(&start, port::rewind_to(saved), GSI_SAME_STMT);
        } else if (is_landing_call(statement) && !stmt_ends_bb_p(statement)) {
            gsi_insert_after(&position, port::rewind_to(saved), GSI_NEW_STMT);
        } else if (is_landing_call(statement) && find_fallthru_edge(block->succs)) {
            gsi_insert_on_edge(find_fallthru_edge(block->succs), port::rewind_to(saved));
        }
    }
}

gimple *own_entry(function *body, const vec<gimple *> &placeholders)
{
    for (gimple *statement : placeholders) {
        placeholder found = read_placeholder(statement);
        if (found.is(probe_kind::entry) && found.subject == 0)
            return has_note(body->decl, HAS_OWN_SITE) ? statement : nullptr;
    }
    return nullptr;
}

} // namespace

void rewind_at_landings(function *body, const vec<gimple *> &placeholders)
{
    if (!has_note(body->decl, IS_JUMP_TARGET))
        return;
    tree saved = create_tmp_reg(port::checkpoint_type(), "checkpoint");
    basic_block block;
    FOR_EACH_BB_FN(block, body) {
        rewind_in_block(block, saved);
    }
    if (gimple *entry = own_entry(body, placeholders)) {
        gimple_stmt_iterator position = gsi_for_stmt(entry);
        gsi_insert_after(&position, port::checkpoint(saved), GSI_NEW_STMT);
    } else {
        gsi_insert_on_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body)), port::checkpoint(saved));
    }
    gsi_commit_edge_inserts();
}
