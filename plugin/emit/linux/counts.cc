#include "plugin/emit/linux/counts.h"

#include "plugin/emit/linux/object.h"
#include "plugin/lower/placeholders.h"

void assign_counters(const vec<gimple *> &placeholders)
{
    auto_vec<uint64_t, 8> functions;
    for (unsigned index = placeholders.length(); index--;) {
        gimple *statement = placeholders[index];
        placeholder found = read_placeholder(statement);
        if (found.is(probe_kind::add_counts)) {
            found.subject = offset_of_counter(groups[found.subject], true);
            found.kind = probe_kind::count;
            insert_before(statement, build_placeholder(found));
        } else if (found.is(probe_kind::count)) {
            functions.safe_push(found.subject);
            if (!inseparable_from(statement)) {
                found.subject = offset_of_counter(functions, false);
                insert_before(statement, build_placeholder(found));
                functions.truncate(0);
            }
        } else {
            continue;
        }
        remove_statement(statement);
    }
}
