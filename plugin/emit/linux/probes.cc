#include "plugin/emit/linux/probes.h"

#include "plugin/emit/landing.h"
#include "plugin/emit/linux/availability.h"
#include "plugin/emit/linux/brief.h"
#include "plugin/emit/linux/budget.h"
#include "plugin/emit/linux/called.h"
#include "plugin/emit/linux/counts.h"
#include "plugin/emit/linux/personality.h"
#include "plugin/emit/linux/points.h"
#include "plugin/emit/return_points.h"
#include "plugin/support/declarations.h"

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
        if (found.is(probe_kind::tail_exit))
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

bool has_branch(const placeholder &found, unsigned available)
{
    if (found.is(probe_kind::count) || found.is(probe_kind::load_counters))
        return !(available & COUNTERS_LOADED);
    if (found.is_end())
        return !is_brief(found.subject);
    if (found.is(probe_kind::add_to_closed_nest) ||
        (found.is(probe_kind::entry) && !is_brief(found.subject)))
        return true;
    return (found.is(probe_kind::entry) || found.is(probe_kind::check_owner) ||
            found.is(probe_kind::add_to_open_nest)) &&
           !(available & OWNER_CHECKED);
}

/* Sets `answer` to whether a tail call from the site is to give up its frame. */
void ask_to_jump(emitter &out, const variables &in, int index, tree kept_return, tree answer)
{
    tree may_jump =
        ENTRY_POINT(may_jump, boolean_type_node, ptr_type_node, ptr_type_node, ptr_type_node);
    tree jumps = create_tmp_reg(boolean_type_node, "jumps");
    tree own_return = create_tmp_reg(ptr_type_node, "own_return");
    gimple_seq question = load_own_return(own_return);
    tree node = in.in_block(&question, sites[index].offset);
    gimple_seq_add_stmt(&question, call(jumps, may_jump, node, own_return, kept_return));
    in.load(out, {in.block});
    out.add(gimple_build_assign(jumps, boolean_false_node));
    machine::ask_unless_anchor(out, in, question);
    out.add(gimple_build_assign(answer, jumps));
}

class expander
{
  public:
    expander(function *body, const vec<gimple *> &placeholders, uint64_t physical_function)
        : nest_layout(placeholders, physical_function),
          counters(create_tmp_reg(ptr_type_node, "counters"))
    {
        availability.safe_grow_cleared(placeholders.length());
        find_availability(body, availability);
        auto_vec<gimple *> branching;
        for (gimple *statement : placeholders) {
            unsigned uid = gimple_uid(statement);
            bool is_in_same_block = uid && gimple_bb(placeholders[uid - 1]) == gimple_bb(statement);
            is_in_long_block.safe_push(is_in_same_block ? bool(is_in_long_block.last())
                                                        : is_long(gimple_bb(statement)));
            placeholder found = read_placeholder(statement);
            skips_store.safe_push(found.is_end() && !is_root(found.subject) &&
                                  is_overwritten_soon(statement));
            if (has_branch(found, availability[uid]))
                branching.safe_push(statement);
        }
        keep_those_over_budget(body, branching);
        has_called_probes = !machine::inline_probes || !branching.is_empty();
        is_over_budget.safe_grow_cleared(placeholders.length());
        for (const gimple *statement : branching)
            is_over_budget[gimple_uid(statement)] = true;
    }

    void expand(gimple *statement)
    {
        placeholder found = read_placeholder(statement);
        unsigned uid = gimple_uid(statement);
        emitter out(statement, is_in_long_block[uid]);
        bool is_called = !machine::inline_probes || is_over_budget[uid];
        const nest_probes &probes = is_called ? called_probes : *machine::inline_probes;
        bool checks_owner = !(availability[uid] & OWNER_CHECKED);
        int subject = found.adds_to_nest() ? root_of_group(found.subject) : found.subject;
        tree amount = found.value ? found.value : build_one_cst(uint64_type_node);
        auto count_in_block = [&] {
            if (nest_layout.counter_of(statement) >= 0)
                machine::count_brief(out, variables_of(subject), nest_layout.counter_of(statement),
                                     amount);
        };
        switch (found.kind) {
        case probe_kind::load_counters:
        case probe_kind::count:
            if (!(availability[uid] & COUNTERS_LOADED))
                machine::load_counters(out, counters, is_called);
            if (found.is(probe_kind::count))
                machine::count(out, counters, subject, amount);
            break;
        case probe_kind::entry:
            if (is_root(subject)) {
                probes.enter_nest(out, variables_of(subject), subject,
                                  nest_layout.nest_of(subject));
                break;
            }
            if (!is_brief(subject)) {
                probes.enter(out, variables_of(subject), subject, checks_owner);
                break;
            }
            [[fallthrough]];
        case probe_kind::add_to_open_nest:
        case probe_kind::check_owner:
            if (checks_owner)
                probes.check_owner(out, variables_of(subject));
            if (!found.is(probe_kind::check_owner))
                count_in_block();
            break;
        case probe_kind::add_to_closed_nest:
            probes.find_block(out, variables_of(subject), nest_layout.nest_of(subject));
            count_in_block();
            break;
        case probe_kind::exit:
        case probe_kind::tail_exit:
        case probe_kind::unwind:
            if (!is_brief(subject))
                probes.leave(out, variables_of(subject), subject, found.is(probe_kind::unwind),
                             !found.is(probe_kind::tail_exit) && !skips_store[uid]);
            break;
        case probe_kind::tail_choice:
            ask_each_nest(out, subject, kept_return_of(statement), found.value);
            break;
        case probe_kind::tail_jump:
            break;
        default:
            gcc_unreachable();
        }
    }

  private:
    /* The call jumps only if every nest that is open at it agrees. */
    void ask_each_nest(emitter &out, int innermost, tree kept_return, tree answer)
    {
        tree all_agree = boolean_true_node;
        for (int index = innermost; index != NO_SITE; index = sites[sites[index].root].parent) {
            if (is_standby(index))
                continue;
            tree agrees = make_ssa_name(boolean_type_node), earlier = all_agree;
            ask_to_jump(out, variables_of(index), index, kept_return, agrees);
            out.add(gimple_build_assign(all_agree = make_ssa_name(boolean_type_node), BIT_AND_EXPR,
                                        agrees, earlier));
        }
        out.add(gimple_build_assign(answer, all_agree));
    }

    /* Nests share their variables, unless one lies within the other. */
    const variables &variables_of(int index)
    {
        unsigned outer_nests = 0;
        while ((index = sites[sites[index].root].parent) != NO_SITE)
            outer_nests++;
        while (open_nests.length() <= outer_nests)
            open_nests.safe_push(variables::make(has_called_probes));
        return open_nests[outer_nests];
    }

    layout nest_layout;
    tree counters;
    bool has_called_probes;
    auto_vec<variables> open_nests;

    /* By placeholder. */
    auto_vec<unsigned char> availability;
    auto_vec<bool> skips_store, is_over_budget, is_in_long_block;
};

} // namespace

port::needs emit_probes(function *body, vec<gimple *> &placeholders)
{
    machine::prepare_function();
    free_dominance_info(CDI_DOMINATORS);
    free_dominance_info(CDI_POST_DOMINATORS);
    find_brief_sites(placeholders);
    uint64_t physical_function = arrange_personality(body);
    rewind_at_landings(body, placeholders);
    port::needs kinds = {false, emit_patch_points(placeholders, physical_function)};
    if (kinds.standby)
        collect_placeholders(body, placeholders);
    for (const gimple *statement : placeholders)
        kinds.compiled_in |= !read_placeholder(statement).is(probe_kind::tail_jump);
    assign_counters(placeholders);
    load_before_loops(body);
    collect_placeholders(body, placeholders);

    expander probes(body, placeholders, physical_function);
    /* Backwards, since splitting a block takes as long as what follows the split. */
    while (!placeholders.is_empty()) {
        gimple *statement = placeholders.pop();
        probes.expand(statement);
        remove_placeholder(statement);
    }
    if (current_loops)
        loops_state_set(LOOPS_NEED_FIXUP);
    return kinds;
}
