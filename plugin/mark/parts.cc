#include "plugin/mark/parts.h"

#include "abi/probe.h"
#include "plugin/select/catalog.h"
#include "plugin/support/hash.h"

namespace
{

/* From 1, among the parts of that kind and line. Each variant of a constructor counts anew. */
unsigned next_number(const choice &owner, selprof_part_kind kind, unsigned line)
{
    static id_map<unsigned> *counts = new id_map<unsigned>;
    bool is_known;
    uint64_t key = hasher().add(owner.body_uid).add(kind).add(line).result();
    unsigned &count = counts->get_or_insert(key, &is_known);
    return count = is_known ? count + 1 : 1;
}

} // namespace

expanded_location position_in(const choice &owner, location_t location)
{
    expanded_location found = expand_location(location);
    if (!found.file || unsigned(found.line) < owner.line ||
        unsigned(found.line) > owner.last_line ||
        strcmp(source_file_named(found.file).resolved, owner.file.resolved) != 0)
        return {};
    return found;
}

marker add_part(const choice &owner, selprof_part_kind kind, location_t location,
                const char *callee)
{
    part made = {kind, unsigned(position_in(owner, location).line), 1, callee ? callee : "", 0};
    made.line = made.line ? made.line : owner.line;
    /* The barriers that GCC adds have no line of their own, and so share a row. */
    if (kind != SELPROF_PART_BARRIER)
        made.number = next_number(owner, kind, made.line);
    hasher id;
    made.id =
        id.add(owner.id()).add(kind).add(made.line).add(made.number).add_text(made.callee).result();
    add_part_to_catalog(owner, made);

    marker start = marker_of(owner);
    start.function = made.id;
    start.site_flags &= ~(SELPROF_SITE_NAMED | SELPROF_SITE_RESUMED);
    start.is_also_counted = owner.mode == SELECTION_COUNT;
    return start;
}

bool is_barrier(const gimple *statement)
{
    tree callee = callee_of(statement);
    if (!callee || !fndecl_built_in_p(callee, BUILT_IN_NORMAL))
        return false;
    switch (DECL_FUNCTION_CODE(callee)) {
    case BUILT_IN_GOMP_BARRIER:
    case BUILT_IN_GOMP_BARRIER_CANCEL:
    case BUILT_IN_GOMP_LOOP_END:
    case BUILT_IN_GOMP_LOOP_END_CANCEL:
    case BUILT_IN_GOMP_SECTIONS_END:
    case BUILT_IN_GOMP_SECTIONS_END_CANCEL:
    case BUILT_IN_GOMP_SINGLE_COPY_START:
    case BUILT_IN_GOMP_SINGLE_COPY_END:
    case BUILT_IN_GOMP_TASKWAIT:
    case BUILT_IN_GOMP_TASKWAIT_DEPEND:
    case BUILT_IN_GOMP_TASKGROUP_END:
        return true;
    default:
        return false;
    }
}
