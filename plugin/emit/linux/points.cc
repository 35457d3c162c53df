#include "plugin/emit/linux/points.h"

#include "abi/standby.h"
#include "plugin/emit/linux/frame_size.h"
#include "plugin/emit/linux/machine.h"
#include "plugin/emit/linux/object.h"
#include "plugin/emit/return_points.h"

namespace
{

/* An entry or exit may move over statements of this much weight, to share a point. */
constexpr unsigned MAX_WEIGHT_MOVED = 3;

/* A store may take long by a page fault, and a load by a cache miss. */
unsigned weight_of(const gimple *statement)
{
    if (gimple_vdef(statement))
        return MAX_WEIGHT_MOVED + 1;
    return gimple_vuse(statement)
               ? MAX_WEIGHT_MOVED
               : MAX(estimate_num_insns(const_cast<gimple *>(statement), &eni_time_weights), 0);
}

/* Whether this site or one around it is of that kind. */
bool is_within(int index, bool standby)
{
    while (index != NO_SITE && is_standby(index) != standby)
        index = sites[sites[index].root].parent;
    return index != NO_SITE;
}

bool is_standby_placeholder(const placeholder &found)
{
    if (found.adds_to_nest())
        return is_standby(root_of_group(found.subject));
    if (found.is(probe_kind::tail_choice))
        return is_within(found.subject, true);
    return (found.is(probe_kind::entry) || found.is_end()) && is_standby(found.subject);
}

/* Calls with probes that are compiled in are open there too, so their placeholder stays. */
bool is_shared_choice(const placeholder &found)
{
    return found.is(probe_kind::tail_choice) && is_within(found.subject, false);
}

/* The weight of the statements between the two; or UINT_MAX if control may not get from one to the
 * other.
 */
unsigned distance_between(gimple *earlier, gimple *later)
{
    if (gimple_bb(earlier) != gimple_bb(later))
        return UINT_MAX;
    unsigned weight = 0;
    gimple_stmt_iterator position = gsi_for_stmt(earlier);
    for (gsi_next(&position); gsi_stmt(position) != later; gsi_next(&position)) {
        const gimple *between = gsi_stmt(position);
        if (is_annotation(between) || is_pin(between) ||
            read_placeholder(between).is(probe_kind::count))
            continue;
        if (!is_gimple_assign(between) || gimple_has_volatile_ops(between))
            return UINT_MAX;
        weight += weight_of(between);
    }
    return weight;
}

struct planned_point {
    gimple *place; /* the placeholder before which it goes */
    unsigned first_step;
    bool has_clocked_step; /* which holds it in place */
};

class planner
{
  public:
    void take(gimple *statement)
    {
        placeholder found = read_placeholder(statement);
        unsigned distance = previous ? distance_between(previous, statement) : UINT_MAX;
        drift = distance == UINT_MAX || drift == UINT_MAX ? UINT_MAX : drift + distance;
        previous = statement;
        if (found.adds_to_nest()) {
            begin_point(statement);
            for (uint64_t member : groups[found.subject])
                add_call(member, SELPROF_STEP_LOOP, group_depths[found.subject]);
            drift = UINT_MAX;
        } else if (found.is(probe_kind::tail_choice)) {
            begin_point(statement);
            for (int index = found.subject; index != NO_SITE; index = sites[index].parent) {
                if (is_standby(index))
                    add_step(index, SELPROF_STEP_TAIL);
            }
            drift = UINT_MAX;
        } else if (found.is(probe_kind::entry) && is_brief(found.subject)) {
            if (drift == UINT_MAX)
                begin_point(statement);
            add_call(found.subject, SELPROF_STEP_BRIEF, UINT_MAX);
        } else if (!found.is(probe_kind::tail_exit) && !is_brief(found.subject)) {
            add_clocked_step(statement, found);
        }
    }

    auto_vec<planned_point> points;
    auto_vec<selprof_step> steps;

  private:
    void begin_point(gimple *place)
    {
        points.safe_push({place, steps.length(), false});
        callers.truncate(0);
        drift = 0;
    }

    void add_step(int index, selprof_step_kind kind)
    {
        steps.safe_push({sites[index].function, static_cast<uint16_t>(sites[index].depth - 1),
                         kind <= SELPROF_STEP_RESUME ? frame_kib : uint16_t(0),
                         static_cast<uint16_t>(kind), false});
    }

    void add_clocked_step(gimple *statement, const placeholder &found)
    {
        /* Work may move into a call, but none that touches memory may move out of one. */
        unsigned allowed = found.is_end() ? MAX_WEIGHT_MOVED - 1 : MAX_WEIGHT_MOVED;
        if (drift == UINT_MAX || (drift > allowed && points.last().has_clocked_step))
            begin_point(statement);
        if (!points.last().has_clocked_step) {
            points.last() = {statement, points.last().first_step, true};
            drift = 0;
        }
        bool is_resumed = sites[found.subject].flags & SELPROF_SITE_RESUMED;
        add_step(found.subject, found.is(probe_kind::exit)     ? SELPROF_STEP_EXIT
                                : found.is(probe_kind::unwind) ? SELPROF_STEP_UNWIND
                                : is_resumed                   ? SELPROF_STEP_RESUME
                                                               : SELPROF_STEP_ENTER);
        callers.truncate(0);
    }

    /* A call with no exit, after those around it that the runtime does not hold open: the brief
     * ones, and those from `loop_depth` on. */
    void add_call(int index, selprof_step_kind kind, unsigned loop_depth)
    {
        int parent = sites[index].parent;
        if (parent != NO_SITE && is_standby(parent) &&
            (is_brief(parent) || sites[parent].depth >= loop_depth) && !callers.contains(parent))
            add_call(parent, SELPROF_STEP_CALLER, loop_depth);
        while (!callers.is_empty() && sites[callers.last()].depth >= sites[index].depth)
            callers.pop();
        callers.safe_push(index);
        add_step(index, kind);
    }

    uint16_t frame_kib = estimate_frame_kib(cfun);
    gimple *previous = nullptr;
    unsigned drift = UINT_MAX; /* weight since the last point; UINT_MAX if nothing can join it */
    auto_vec<int> callers;     /* the sites that the last point's steps have made callers so far */
};

/* After the other probes' answer, which holds if it is to keep the frame. */
void add_second_answer(gimple *choice, machine::patch_point point)
{
    tree first = read_placeholder(choice).value, both = make_ssa_name(boolean_type_node);
    gimple *use;
    imm_use_iterator uses;
    FOR_EACH_IMM_USE_STMT(use, uses, first)
    {
        use_operand_p operand;
        FOR_EACH_IMM_USE_ON_STMT(operand, uses)
        SET_USE(operand, both);
    }
    gimple_stmt_iterator next = gsi_for_stmt(choice);
    gsi_insert_after(&next, gimple_build_nop(), GSI_NEW_STMT);
    emitter out(gsi_stmt(next), false);
    tree own_return = create_tmp_reg(ptr_type_node, "own_return");
    point.jumps = make_ssa_name(boolean_type_node);
    out.add(load_own_return(own_return));
    out.add(gimple_build_assign(point.argument, COND_EXPR, first, own_return, null_pointer_node));
    machine::add_patch_point(out, point);
    out.add(gimple_build_assign(both, BIT_AND_EXPR, first, point.jumps));
}

void emit_point(const planned_point &planned, unsigned steps_label, uint64_t physical_function)
{
    placeholder found = read_placeholder(planned.place);
    emitter out(planned.place, false);
    machine::patch_point made = {steps_label, static_cast<uint32_t>(physical_function), nullptr,
                                 NULL_TREE, NULL_TREE};
    if (found.adds_to_nest()) {
        made.argument = found.value;
    } else if (found.is(probe_kind::tail_choice)) {
        made.argument = create_tmp_reg(ptr_type_node, "own_return");
        made.jumps = found.value;
        made.kept_return = kept_return_label_of(planned.place);
        if (is_shared_choice(found))
            return add_second_answer(planned.place, made);
        out.add(load_own_return(made.argument));
    }
    machine::add_patch_point(out, made);
}

} // namespace

bool emit_patch_points(const vec<gimple *> &placeholders, uint64_t physical_function)
{
    planner plan;
    auto_vec<gimple *> taken;
    for (gimple *statement : placeholders) {
        if (is_standby_placeholder(read_placeholder(statement)))
            plan.take(*taken.safe_push(statement));
    }
    /* Backwards, since splitting a block takes as long as what follows the split. */
    while (!plan.points.is_empty()) {
        planned_point point = plan.points.pop();
        plan.steps.last().is_last = true;
        unsigned label =
            write_steps(&plan.steps[point.first_step], plan.steps.length() - point.first_step);
        emit_point(point, label, physical_function);
        plan.steps.truncate(point.first_step);
    }
    for (gimple *statement : taken) {
        if (!is_shared_choice(read_placeholder(statement)))
            remove_placeholder(statement);
    }
    return !taken.is_empty();
}

/* The section joins the function's group, so that the linker drops the two together. */
const char *machine::patch_point::record_at(const char *label) const
{
    static char text[256];
    snprintf(text, sizeof text,
             ".pushsection " SELPROF_POINTS_SECTION ",\"a?" RETAINED "\"\n\t.balign 4\n\t"
             ".long %s-.," STEPS_LABEL "-.,%s-.,%u\n\t.popsection",
             label, steps_label, kept_return ? kept_return : ".", physical_function);
    return text;
}
