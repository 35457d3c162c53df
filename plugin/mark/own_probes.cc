#include "plugin/mark/own_probes.h"

#include "plugin/mark/descriptor.h"
#include "plugin/mark/placement.h"
#include "plugin/mark/reentry.h"
#include "plugin/select/hooks.h"
#include "plugin/support/assembly.h"

namespace
{

/* Or else the call of a const or pure function could be put off until after the end probe. */
gimple *build_use_of(tree result)
{
    bool is_plain = result && DECL_P(result) && !TREE_ADDRESSABLE(TREE_TYPE(result)) &&
                    !TREE_THIS_VOLATILE(result) && DECL_SIZE(result) &&
                    TREE_CONSTANT(DECL_SIZE(result)) && !is_empty_type(TREE_TYPE(result));
    return is_plain && optimize && !flag_tm ? assembly("").in("X", result).build() : nullptr;
}

class hook_caller : public probe_maker
{
  public:
    hook_caller(const choice &chosen, tree start, tree end) : chosen(chosen), start(start), end(end)
    {
    }

    gimple_seq make(marker_kind kind, tree result, location_t location) const override
    {
        tree hook = kind == marker_kind::entry ? start : end;
        gimple_seq made = nullptr;
        gimple_seq_add_stmt_without_update(&made, build_use_of(result));
        auto_vec<tree, 2> arguments;
        if (takes_arguments(hook) && chosen.rule->has_cyg_probes) {
            arguments.quick_push(build_fold_addr_expr(current_function_decl));
            arguments.quick_push(find_return_address(&made));
        } else if (takes_arguments(hook)) {
            arguments.quick_push(address_of_descriptor(chosen));
        }
        gcall *call = gimple_build_call_vec(hook, arguments);
        gimple_call_set_nothrow(call, true);
        gimple_seq_add_seq(&made, unless_in_hook(call));
        for (auto position = gsi_start(made); !gsi_end_p(position); gsi_next(&position)) {
            gimple_set_location(gsi_stmt(position), location);
            gimple_set_block(gsi_stmt(position), DECL_INITIAL(current_function_decl));
        }
        return made;
    }

  private:
    static tree find_return_address(gimple_seq *sequence)
    {
        gcall *call = gimple_build_call(builtin_decl_explicit(BUILT_IN_RETURN_ADDRESS), 1,
                                        build_zero_cst(unsigned_type_node));
        gimple_call_set_lhs(call, create_tmp_reg(ptr_type_node, "return_address"));
        gimple_seq_add_stmt(sequence, call);
        return gimple_call_lhs(call);
    }

    const choice &chosen;
    tree start, end;
};

} // namespace

void add_own_probes(function *body, const choice &chosen)
{
    unsigned pointers = chosen.rule->has_cyg_probes ? 2 : 1;
    tree start = find_hook(chosen.rule->start_probe, pointers);
    tree end = find_hook(chosen.rule->end_probe, pointers);
    if (!start || !end)
        return;
    gimple_set_body(body->decl, with_entry_and_exits(body, gimple_body(body->decl),
                                                     hook_caller(chosen, start, end), false));
    add_note(body->decl, CALLS_HOOKS);
    /* GCC drops pairs of new and delete that it has not inlined, probes and all. */
    DECL_IS_REPLACEABLE_OPERATOR(body->decl) = false;
}
