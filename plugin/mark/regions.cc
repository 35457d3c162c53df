#include "plugin/mark/regions.h"

#include "abi/probe.h"
#include "plugin/mark/loops.h"
#include "plugin/mark/parts.h"
#include "plugin/select/obstacle.h"
#include "plugin/support/declarations.h"
#include "plugin/support/port.h"

namespace
{

constexpr const char *CALLER_FIELD = "selprof.caller";

/* GCC makes a field for each firstprivate variable. Only that matters, and not this one's value. */
tree add_caller_variable(function *body)
{
    tree variable = create_tmp_var(uint32_type_node);
    DECL_NAME(variable) = get_identifier(CALLER_FIELD);
    gbind *whole = as_a<gbind *>(gimple_seq_first_stmt(gimple_body(body->decl)));
    gimple_stmt_iterator start = gsi_start(*gimple_bind_body_ptr(whole));
    gsi_insert_before(&start, gimple_build_assign(variable, build_zero_cst(uint32_type_node)),
                      GSI_SAME_STMT);
    return variable;
}

struct region_walk {
    auto_vec<gimple *> regions;
    location_t last_loop = UNKNOWN_LOCATION;
};

tree find_region(gimple_stmt_iterator *position, bool *is_handled, walk_stmt_info *walk)
{
    gimple *statement = gsi_stmt(*position);
    region_walk &found = *static_cast<region_walk *>(walk->info);
    auto code = gimple_code(statement);
    if (code == GIMPLE_OMP_FOR)
        found.last_loop = gimple_location(statement);
    /* GCC 11 gives the task of a `taskloop` no location. */
    if (code == GIMPLE_OMP_TASK && !gimple_has_location(statement))
        gimple_set_location(statement, found.last_loop);
    *is_handled = code == GIMPLE_OMP_TARGET && is_gimple_omp_offloaded(statement);
    if (code == GIMPLE_OMP_PARALLEL ||
        (code == GIMPLE_OMP_TEAMS && gimple_omp_teams_host(as_a<gomp_teams *>(statement))) ||
        (code == GIMPLE_OMP_TASK && !gimple_omp_task_taskwait_p(statement)))
        found.regions.safe_push(statement);
    return NULL_TREE;
}

enum class launch { none, team, task, league, offload };

/* The function that GCC has made of the body, if the statement starts a region or task. */
tree body_started_by(const gimple *statement, launch &kind)
{
    tree callee = callee_of(statement);
    if (!callee || !fndecl_built_in_p(callee, BUILT_IN_NORMAL))
        return NULL_TREE;
    auto code = DECL_FUNCTION_CODE(callee);
    if (code == BUILT_IN_GOMP_TASK || code == BUILT_IN_GOMP_TASKLOOP ||
        code == BUILT_IN_GOMP_TASKLOOP_ULL)
        kind = launch::task;
    else if (code == BUILT_IN_GOMP_TEAMS_REG)
        kind = launch::league;
    else if (code == BUILT_IN_GOMP_TARGET || code == BUILT_IN_GOACC_PARALLEL)
        kind = launch::offload;
    else if (strstr(IDENTIFIER_POINTER(DECL_NAME(callee)), "GOMP_parallel"))
        kind = launch::team;
    else
        return NULL_TREE;
    tree address = gimple_call_arg(statement, kind == launch::offload);
    tree decl = TREE_CODE(address) == ADDR_EXPR ? TREE_OPERAND(address, 0) : NULL_TREE;
    return decl && TREE_CODE(decl) == FUNCTION_DECL && DECL_ARTIFICIAL(decl) ? decl : NULL_TREE;
}

/* Null if prepare_regions() gave the record no such field. */
tree caller_in(tree record)
{
    if (TREE_CODE(TREE_TYPE(record)) != RECORD_TYPE)
        return NULL_TREE;
    for (tree field = TYPE_FIELDS(TREE_TYPE(record)); field; field = DECL_CHAIN(field)) {
        if (DECL_NAME(field) && id_equal(DECL_NAME(field), CALLER_FIELD))
            return build3(COMPONENT_REF, TREE_TYPE(field), record, field, NULL_TREE);
    }
    return NULL_TREE;
}

void insert_after(gimple *statement, gimple_seq added)
{
    gimple_stmt_iterator position = gsi_for_stmt(statement);
    if (!stmt_ends_bb_p(statement))
        gsi_insert_seq_after(&position, added, GSI_SAME_STMT);
    else if (edge next = find_fallthru_edge(gimple_bb(statement)->succs))
        gsi_insert_seq_on_edge_immediate(next, added);
}

/* None of OpenMP's calls can throw. */
void surround(gimple *statement, const marker &start, location_t location)
{
    marker_maker probes(start);
    insert_before(statement, probes.make(start.kind, NULL_TREE, location));
    if (start.kind == marker_kind::entry)
        insert_after(statement, probes.make(marker_kind::exit, NULL_TREE, location));
}

/* A team's work and wait are differences of times, and starting it costs far more than a clock. */
marker clocked(marker start)
{
    if (start.kind == marker_kind::entry)
        start.site_flags |= SELPROF_SITE_TIMED;
    return start;
}

/* False if the body has no field for it. */
bool pass_caller(gimple *start)
{
    tree data = gimple_call_arg(start, 1);
    tree field = TREE_CODE(data) == ADDR_EXPR ? caller_in(TREE_OPERAND(data, 0)) : NULL_TREE;
    if (field) {
        tree path = create_tmp_reg(uint32_type_node, "path");
        insert_before(start, sequence_of({call(path, ENTRY_POINT(current_path, uint32_type_node)),
                                          gimple_build_assign(field, path)}));
    }
    return field;
}

/* The current function is the body. */
void mark_whole_body(const marker &start, bool has_caller)
{
    tree decl = current_function_decl;
    location_t location = DECL_SOURCE_LOCATION(decl);
    gimple_seq first = nullptr;
    tree saved = NULL_TREE;
    if (has_caller) {
        tree path = create_tmp_reg(uint32_type_node, "path");
        saved = create_tmp_reg(ptr_type_node, "saved");
        first = sequence_of(
            {gimple_build_assign(path, caller_in(build_simple_mem_ref(DECL_ARGUMENTS(decl)))),
             call(saved, ENTRY_POINT(borrow_callers, ptr_type_node, uint32_type_node), path)});
    }
    marker_maker probes(start);
    gimple_seq_add_seq(&first, probes.make(start.kind, NULL_TREE, location));
    gsi_insert_seq_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), first);
    for_each_statement(cfun, [&](gimple *statement) {
        if (gimple_code(statement) != GIMPLE_RETURN || start.kind == marker_kind::count)
            return;
        insert_before(statement, probes.make(marker_kind::exit, NULL_TREE, location));
        if (saved)
            insert_before(
                statement,
                call(NULL_TREE, ENTRY_POINT(return_callers, void_type_node, ptr_type_node), saved));
    });
    add_note(decl, start.kind == marker_kind::count ? IS_COUNTED : HAS_OWN_SITE);
}

void mark_parts(const choice &owner);

void mark_region(const choice &owner, gimple *statement, tree body, launch kind)
{
    location_t location = LOCATION_LOCUS(DECL_SOURCE_LOCATION(body));
    marker start = {};
    if (kind != launch::league)
        start = add_part(owner, SELPROF_PART_PARALLEL, location);
    /* The body may run on an accelerator, so only the wait for it is timed. */
    if (kind == launch::offload) {
        surround(statement, start, location);
        return;
    }
    if (kind == launch::team && start.kind == marker_kind::entry) {
        marker span = clocked(add_part(owner, SELPROF_PART_TEAM, location));
        span.site_flags &= ~SELPROF_SITE_TRACED;
        surround(statement, span, location);
        start = clocked(start);
    }
    bool has_caller = kind != launch::league && pass_caller(statement);
    push_cfun(DECL_STRUCT_FUNCTION(body));
    mark_parts(owner);
    if (kind == launch::league)
        add_note(body, HAS_PROBED_CALLS);
    else
        mark_whole_body(start, has_caller);
    cfun->has_simduid_loops = true;
    cgraph_edge::rebuild_edges();
    pop_cfun();
}

/* Of the current function. */
void mark_parts(const choice &owner)
{
    free_dominance_info(CDI_DOMINATORS);
    if (owner.rule->inside)
        mark_loops(owner);
    auto_vec<gimple *> calls;
    for_each_statement(cfun, [&](gimple *statement) {
        if (is_gimple_call(statement))
            calls.safe_push(statement);
    });
    for (gimple *statement : calls) {
        launch kind = launch::none;
        if (tree body = body_started_by(statement, kind)) {
            mark_region(owner, statement, body, kind);
        } else if (is_barrier(statement)) {
            location_t location = gimple_location(statement);
            if (!position_in(owner, location).line)
                location = DECL_SOURCE_LOCATION(current_function_decl);
            surround(statement, clocked(add_part(owner, SELPROF_PART_BARRIER, location)), location);
        }
    }
}

} // namespace

unsigned prepare_regions(function *body)
{
    if (seen_error() || !flag_openmp || !port::has_thread_locals())
        return 0;
    region_walk found;
    walk_stmt_info walk = {};
    walk.info = &found;
    walk_gimple_seq(gimple_body(body->decl), find_region, nullptr, &walk);
    if (found.regions.is_empty())
        return 0;
    find_obstacles();
    choice chosen(body->decl);
    if (!chosen.rule || chosen.rule->probes || chosen.is_only_counted() || obstacle_to_calls(body))
        return 0;
    tree variable = add_caller_variable(body);
    for (gimple *region : found.regions) {
        tree clause = build_omp_clause(UNKNOWN_LOCATION, OMP_CLAUSE_FIRSTPRIVATE);
        OMP_CLAUSE_DECL(clause) = variable;
        tree *end = gimple_omp_taskreg_clauses_ptr(region);
        while (*end)
            end = &OMP_CLAUSE_CHAIN(*end);
        *end = clause;
    }
    return 0;
}

unsigned mark_regions_and_loops(function *body)
{
    if (!seen_error() && has_note(body->decl, MAY_HAVE_PARTS)) {
        choice owner(body->decl);
        mark_parts(owner);
    }
    return 0;
}
