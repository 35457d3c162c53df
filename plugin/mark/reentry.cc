#include "plugin/mark/reentry.h"

#include "abi/firmware.h"
#include "plugin/select/obstacle.h"
#include "plugin/support/declarations.h"
#include "plugin/support/port.h"
#include "plugin/support/roots.h"
#include "plugin/support/statements.h"

namespace
{

/* Each unit defines it, as own probes link no runtime. */
tree define_guard()
{
    tree guard = build_decl(BUILTINS_LOCATION, VAR_DECL,
                            get_identifier(SELPROF_SYMBOL_NAME(in_own_probe)), ptr_type_node);
    SET_DECL_ASSEMBLER_NAME(guard, DECL_NAME(guard));
    TREE_PUBLIC(guard) = TREE_STATIC(guard) = TREE_USED(guard) = true;
    DECL_ARTIFICIAL(guard) = DECL_IGNORED_P(guard) = DECL_VISIBILITY_SPECIFIED(guard) = true;
    DECL_WEAK(guard) = true;
    /* Or else GCC would copy the code between two probes, to save the second test. But a
     * transaction may touch nothing volatile. */
    TREE_THIS_VOLATILE(guard) = TREE_SIDE_EFFECTS(guard) = !flag_tm;
    /* An object that is not compiled for a library may still be linked into one. */
    set_decl_tls_model(guard, flag_shlib ? TLS_MODEL_GLOBAL_DYNAMIC : TLS_MODEL_INITIAL_EXEC);
    varpool_node::add(guard);
    return keep_alive(guard);
}

tree stack_pointer_builtin()
{
    tree builtin = builtin_decl_implicit(BUILT_IN_STACK_SAVE);
    allow_in_transactions(builtin);
    return builtin;
}

/* Firmware has no variable for each task, so its runtime keeps track. */
gimple_seq ask_firmware_runtime(gcall *hook_call)
{
    /* Such a probe may only set a pin, and is to stay that cheap. */
    if (DECL_DISREGARD_INLINE_LIMITS(gimple_call_fndecl(hook_call)) && hooks_stay_in_file())
        return hook_call;
    tree outer = create_tmp_reg(uint32_type_node, "outer");
    tree within = build_int_cstu(uint32_type_node, SELPROF_WITHIN_OWN_PROBE);
    tree call_label = create_artificial_label(UNKNOWN_LOCATION);
    tree skip_label = create_artificial_label(UNKNOWN_LOCATION);
    return sequence_of(
        {call(outer, ENTRY_POINT(firmware_enter_own_probe, uint32_type_node)),
         gimple_build_cond(EQ_EXPR, outer, within, skip_label, call_label),
         gimple_build_label(call_label), hook_call,
         call(NULL_TREE, ENTRY_POINT(firmware_leave_own_probe, void_type_node, uint32_type_node),
              outer),
         gimple_build_label(skip_label)});
}

} // namespace

gimple_seq unless_in_hook(gcall *hook_call)
{
    if (!port::has_thread_locals())
        return ask_firmware_runtime(hook_call);
    static tree guard = define_guard();
    tree pointer = create_tmp_reg(ptr_type_node, "stack");
    tree outer = create_tmp_reg(ptr_type_node, "outer");
    tree call_label = create_artificial_label(UNKNOWN_LOCATION);
    tree skip_label = create_artificial_label(UNKNOWN_LOCATION);
    static tree read_stack_pointer = stack_pointer_builtin();
    gcall *read_pointer = gimple_build_call(read_stack_pointer, 0);
    gimple_call_set_lhs(read_pointer, pointer);

    return sequence_of({read_pointer, gimple_build_assign(outer, guard),
                        gimple_build_cond(LT_EXPR, pointer, outer, skip_label, call_label),
                        gimple_build_label(call_label), gimple_build_predict(PRED_HOT_LABEL, TAKEN),
                        gimple_build_assign(guard, pointer), hook_call,
                        gimple_build_assign(guard, null_pointer_node),
                        gimple_build_label(skip_label)});
}
