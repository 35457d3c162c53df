/* Turning placeholders into the probes that abi/probe.h describes. */
#include "plugin/passes.h"

#include "plugin/landing.h"
#include "plugin/linux/counts.h"
#include "plugin/linux/emitter.h"
#include "plugin/linux/freshness.h"
#include "plugin/linux/layout.h"
#include "plugin/linux/machine.h"
#include "plugin/linux/object.h"
#include "plugin/linux/personality.h"
#include "plugin/pin.h"

namespace
{

/* So few statements may stay with the call that has just ended, if that saves a store. */
constexpr int MOST_STATEMENTS_LENT = 3;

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
            ++statements > MOST_STATEMENTS_LENT)
            break;
    }
    return false;
}

class expander
{
  public:
    expander(function *body, const vec<gimple *> &placeholders)
        : places(placeholders, arrange_personality(body)),
          counters(create_tmp_reg(ptr_type_node, "counters"))
    {
        nests.safe_grow_cleared(sites.length());
        freshness.safe_grow_cleared(placeholders.length());
        find_freshness(body, freshness);
        for (gimple *statement : placeholders)
            skips_store.safe_push(is_end(read_placeholder(statement).kind) &&
                                  is_overwritten_soon(statement));
    }

    void expand(gimple *statement)
    {
        placeholder found = read_placeholder(statement);
        emitter out(statement);
        unsigned fresh = freshness[gimple_uid(statement)];
        int index = found.subject;
        if (!names_site(found)) {
            if (!(fresh & COUNTERS_LOADED))
                load_counters(out);
            if (found.kind == marker_kind::count)
                out.add(machine::add_one(counters, index - 1));
        } else if (is_end(found.kind)) {
            if (!is_brief(index))
                leave(out, index, found.kind);
            if (!is_brief(index) && (is_root(index) || !skips_store[gimple_uid(statement)]))
                go_back(out, index);
        } else {
            if (is_root(index))
                look_up_block(out, index);
            else if (!(fresh & OWNER_CHECKED))
                check_owner(out, index);
            if (found.kind == marker_kind::entry)
                enter(out, index, statement);
        }
    }

  private:
    const machine::variables &variables_of(int index)
    {
        machine::variables &in = nests[sites[index].root];
        if (!in.block)
            in = {create_tmp_reg(ptr_type_node, "stack"), create_tmp_reg(ptr_type_node, "caller"),
                  create_tmp_reg(ptr_type_node, "block")};
        return in;
    }

    void load_counters(emitter &out)
    {
        out.add(machine::load_counters(counters));
        out.add_detour([&](tree slow) { return machine::check_counters(counters, slow); },
                       machine::find_counters(counters));
    }

    void look_up_block(emitter &out, int index)
    {
        const machine::variables &in = variables_of(index);
        const nest &own = places.nest_of(index);
        out.add(machine::load_running_stack(in.stack));
        out.add(machine::look_up_block(in, own.key));
        out.add_detour([&](tree slow) { return machine::check_key(in, own.key, slow); },
                       machine::find_block(in, own.label));
    }

    void check_owner(emitter &out, int index)
    {
        const machine::variables &in = variables_of(index);
        tree running = create_tmp_reg(ptr_type_node, "running");
        out.add(machine::load_running_stack(running));
        out.add_detour([&](tree slow) { return machine::check_owner(in, running, slow); },
                       machine::adopt_block(in));
    }

    void enter(emitter &out, int index, const gimple *statement)
    {
        const machine::variables &in = variables_of(index);
        if (is_brief(index)) {
            if (places.counter_of(statement) >= 0)
                out.add(machine::add_one(in.block, places.counter_of(statement)));
            return;
        }
        unsigned place = sites[index].place;
        out.add(machine::make_current(in, place));
        if (sites[index].flags & SELPROF_SITE_TIMED)
            out.add(machine::call_plainly(SELPROF_SYMBOL_NAME(enter), in, place));
        else if (!out.deserves_detours())
            out.add(machine::count_entry_in_line(in, place));
        else
            out.add_detour([&](tree slow) { return machine::count_entry(in, place, slow); },
                           machine::call_preserving(SELPROF_SYMBOL_NAME(start), in, place));
    }

    void leave(emitter &out, int index, marker_kind kind)
    {
        const machine::variables &in = variables_of(index);
        unsigned place = sites[index].place;
        if (kind == marker_kind::unwind)
            out.add(machine::call_preserving(SELPROF_SYMBOL_NAME(unwind), in, place));
        else if (sites[index].flags & SELPROF_SITE_TIMED)
            out.add(machine::call_plainly(SELPROF_SYMBOL_NAME(leave), in, place));
        else if (!out.deserves_detours())
            out.add(machine::count_exit_in_line(in, place));
        else
            out.add_detour([&](tree slow) { return machine::count_exit(in, place, slow); },
                           machine::call_preserving(SELPROF_SYMBOL_NAME(stop), in, place));
    }

    /* Into the block's own stack, so that no stack ever points at another's node. */
    void go_back(emitter &out, int index)
    {
        const machine::variables &in = variables_of(index);
        out.add(is_root(index) ? machine::make_caller_current(in)
                               : machine::make_current(in, sites[sites[index].parent].place));
    }

    layout places;
    tree counters;
    auto_vec<machine::variables> nests; /* by root */
    auto_vec<unsigned char> freshness;  /* by placeholder */
    auto_vec<bool> skips_store;         /* by placeholder */
};

} // namespace

unsigned expand_probes(function *body)
{
    auto_vec<gimple *> placeholders;
    collect_placeholders(body, placeholders);
    bool is_jump_target = has_note(body->decl, IS_JUMP_TARGET);
    if (placeholders.is_empty() && !is_jump_target)
        return 0;
    note_probes();
    machine::prepare_function();
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    assign_counters(placeholders);
    refresh_before_loops(body);
    collect_placeholders(body, placeholders);

    expander probes(body, placeholders);
    if (is_jump_target)
        rewind_at_landings(body, placeholders);
    /* Backwards, since splitting a block takes as long as what follows the split. */
    while (!placeholders.is_empty()) {
        gimple *statement = placeholders.pop();
        probes.expand(statement);
        gimple_stmt_iterator position = gsi_for_stmt(statement);
        remove_statement(&position);
    }
    sites.truncate(0);
    if (current_loops)
        loops_state_set(LOOPS_NEED_FIXUP);
    return TODO_update_ssa;
}
