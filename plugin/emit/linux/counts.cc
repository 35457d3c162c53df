#include "plugin/emit/linux/counts.h"

#include "plugin/emit/linux/object.h"
#include "plugin/lower/sites.h"

void assign_counters(const vec<gimple *> &placeholders)
{
    auto_vec<uint64_t, 8> functions;
    for (unsigned index = placeholders.length(); index--;) {
        gimple *statement = placeholders[index];
        placeholder found = read_placeholder(statement);
        if (found.kind != marker_kind::count)
            continue;
        functions.safe_push(found.subject);
        gimple_stmt_iterator position = gsi_for_stmt(statement);
        if (!inseparable_from(statement)) {
            found.subject = offset_of_counter(functions);
            gsi_insert_before(&position, build_placeholder(found, false), GSI_SAME_STMT);
            functions.truncate(0);
        }
        remove_statement(&position);
    }
}
