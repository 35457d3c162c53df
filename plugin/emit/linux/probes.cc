#include "plugin/emit/linux/probes.h"

#include "plugin/emit/landing.h"
#include "plugin/emit/linux/availability.h"
#include "plugin/emit/linux/counts.h"
#include "plugin/emit/linux/emitter.h"
#include "plugin/emit/linux/layout.h"
#include "plugin/emit/linux/machine.h"
#include "plugin/emit/linux/personality.h"
#include "plugin/emit/return_points.h"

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
        if ((found.is(probe_kind::entry) && is_root(found.subject)) ||
            found.is(probe_kind::add_to_closed_nest))
            return false;
        if ((found.is(probe_kind::entry) || found.is_end()) && !is_brief(found.subject))
            return true;
        if (found || is_annotation(statement))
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
            skips_store.safe_push(read_placeholder(statement).is_end() &&
                                  is_overwritten_soon(statement));
    }

    void expand(gimple *statement)
    {
        placeholder found = read_placeholder(statement);
        emitter out(statement);
        unsigned available = availability[gimple_uid(statement)];
        int subject = found.subject;
        tree amount = found.value ? found.value : build_one_cst(uint64_type_node);
        switch (found.kind) {
        case probe_kind::load_counters:
        case probe_kind::count:
            if (!(available & COUNTERS_LOADED))
                machine::load_counters(out, counters);
            if (found.is(probe_kind::count))
                machine::count(out, counters, subject, amount);
            break;
        case probe_kind::entry:
            if (is_root(subject)) {
                machine::enter_nest(out, variables_of(subject), subject, nest_layout.nest_of(subject));
                break;
            }
            check_owner(out, subject, available);
            if (!is_brief(subject))
                machine::enter(out, variables_of(subject), subject);
            else if (nest_layout.counter_of(statement) >= 0)
                machine::count_brief(out, variables_of(subject), nest_layout.counter_of(statement), amount);
            break;
        case probe_kind::check_owner:
            check_owner(out, subject, available);
            break;
        case probe_kind::add_to_open_nest:
        case probe_kind::add_to_closed_nest:
            subject = root_of_group(subject);
            if (found.is(probe_kind::add_to_open_nest))
                check_owner(out, subject, available);
            else
                machine::find_block(out, variables_of(subject), nest_layout.nest_of(subject));
            machine::count_brief(out, variables_of(subject), nest_layout.counter_of(statement), amount);
            break;
        case probe_kind::exit:
        case probe_kind::tail_exit:
        case probe_kind::unwind:
            if (!is_brief(subject))
                machine::leave(out, variables_of(subject), subject, found.is(probe_kind::unwind),
                               !skips_store[gimple_uid(statement)]);
            break;
        case probe_kind::tail_choice:
            machine::ask_to_jump(out, variables_of(subject), subject, kept_return_of(statement), found.value);
            break;
        case probe_kind::tail_jump:
            if (subject != NO_SITE)
                machine::make_current(out, variables_of(subject), subject);
            break;
        default:
            gcc_unreachable();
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

    void check_owner(emitter &out, int index, unsigned available)
    {
        if (!(available & OWNER_CHECKED))
            machine::check_owner(out, variables_of(index));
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
        remove_placeholder(statement);
    }
    if (current_loops)
        loops_state_set(LOOPS_NEED_FIXUP);
}
