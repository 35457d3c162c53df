#include "plugin/lower/transactions.h"

#include "plugin/mark/marker.h"
#include "plugin/select/catalog.h"

bool has_transactions(function *body)
{
    bool is_found = flag_tm && decl_is_tm_clone(body->decl);
    if (flag_tm)
        for_each_statement(body, [&](gimple *statement) {
            is_found |= gimple_code(statement) == GIMPLE_TRANSACTION;
        });
    return is_found;
}

bool drop_markers_in_transactions(function *body)
{
    if (!has_transactions(body))
        return false;
    compute_transaction_bits();
    for_each_statement(body, [&](gimple *statement) {
        marker found = read_marker(statement);
        if (found.kind == marker_kind::none || !bb_in_transaction(gimple_bb(statement)))
            return;
        if (!is_end(found.kind))
            write_saved_calls(found.function);
        remove_marker(statement);
    });
    return true;
}
