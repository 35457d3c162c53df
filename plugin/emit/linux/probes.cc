#include "plugin/emit/linux/probes.h"

#include "plugin/emit/landing.h"
#include "plugin/emit/linux/availability.h"
#include "plugin/emit/linux/counts.h"
#include "plugin/emit/linux/emitter.h"
#include "plugin/emit/linux/layout.h"
#include "plugin/emit/linux/machine.h"
#include "plugin/emit/linux/personality.h"

namespace
{

/* So few statements may stay with the call that has just ended, if that saves a store. */
constexpr int MAX_STATEMENTS_LENT = 3;

/* Whether a probe that sets the current node follows at once. */
bool is_overwritten_soon(gimple *exit)
{
    int statements = 0;
    gimple_stmt_iterator position = gsi_for_stmt(exit);
    for (gsi_next(&position); !gsi_end_p(position); gsi_next(&position)) {
        gimple *statement = gsi_stmt(position);
        placeholder found = read_placeholder(statement);
        if (found.kind == marker_kind::entry && is_root(found.subject))
            return false;
        if (names_site(found) && found.kind != marker_kind::check_owner && !is_brief(found.subject))
            return true;
        if (found.kind != marker_kind::none || is_gimple_debug(statement) ||
            gimple_clobber_p(statement))
            continue;
        if (!is_gimple_assign(statement) || gimple_could_trap_p(statement) ||
            ++statements > MAX_STATEMENTS_LENT)
            break;
    }
    return false;
}

class expander
{
  public:
    expander(function *body, const vec<gimple *> &placeholders)
        : nest_layout(placeholders, arrange_personality(body)),
          counters(create_tmp_reg(ptr_type_node, "counters"))
    {
        nests.safe_grow_cleared(sites.length());
        availability.safe_grow_cleared(placeholders.length());
        find_availability(body, availability);
        for (gimple *statement : placeholders)
            skips_store.safe_push(is_end(read_placeholder(statement).kind) &&
                                  is_overwritten_soon(statement));
    }

    void expand(gimple *statement)
    {
        placeholder found = read_placeholder(statement);
        emitter out(statement);
        unsigned available = availability[gimple_uid(statement)];
        int index = found.subject;
        if (!names_site(found)) {
            if (!(available & COUNTERS_LOADED))
                machine::load_counters(out, counters);
            if (found.kind == marker_kind::count)
                machine::count(out, counters, index);
        } else if (is_end(found.kind)) {
            if (!is_brief(index))
                machine::leave(out, variables_of(index), index, found.kind,
                               !skips_store[gimple_uid(statement)]);
        } else if (is_root(index)) {
            machine::enter_nest(out, variables_of(index), index, nest_layout.nest_of(index));
        } else {
            if (!(available & OWNER_CHECKED))
                machine::check_owner(out, variables_of(index));
            if (found.kind == marker_kind::entry)
                enter(out, index, statement);
        }
    }

  private:
    const machine::variables &variables_of(int index)
    {
        machine::variables &in = nests[sites[index].root];
        if (!in.block)
            in = machine::make_variables();
        return in;
    }

    void enter(emitter &out, int index, const gimple *statement)
    {
        if (!is_brief(index))
            machine::enter(out, variables_of(index), index);
        else if (nest_layout.counter_of(statement) >= 0)
            machine::count_brief(out, variables_of(index), nest_layout.counter_of(statement));
    }

    layout nest_layout;
    tree counters;
    auto_vec<machine::variables> nests;   /* by root */
    auto_vec<unsigned char> availability; /* by placeholder */
    auto_vec<bool> skips_store;           /* by placeholder */
};

} // namespace

void emit_probes(function *body, vec<gimple *> &placeholders)
{
    machine::prepare_function();
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    assign_counters(placeholders);
    load_before_loops(body);
    collect_placeholders(body, placeholders);

    expander probes(body, placeholders);
    rewind_at_landings(body, placeholders);
    /* Backwards, since splitting a block takes as long as what follows the split. */
    while (!placeholders.is_empty()) {
        gimple *statement = placeholders.pop();
        probes.expand(statement);
        gimple_stmt_iterator position = gsi_for_stmt(statement);
        remove_statement(&position);
    }
    if (current_loops)
        loops_state_set(LOOPS_NEED_FIXUP);
}
