/* The probes on bare metal: calls of the runtime, as abi/firmware.h lists them. They are smaller
 * than inline code, and each site stands alone. */
#include "plugin/support/port.h"

#include "abi/firmware.h"
#include "plugin/emit/landing.h"
#include "plugin/emit/return_points.h"
#include "plugin/lower/placeholders.h"
#include "plugin/select/choice.h"
#include "plugin/support/declarations.h"

namespace
{

tree key_of(uint64_t function, unsigned site_flags)
{
    return build_int_cstu(uint32_type_node,
                          selprof_firmware_key(function) |
                              (site_flags & SELPROF_SITE_RESUMED ? SELPROF_KEY_RESUMED : 0));
}

/* The address of the unit's counter for the function. */
tree counter_of(uint64_t function)
{
    static id_map<tree> *counters = new id_map<tree>;
    bool is_written;
    tree &counter = counters->get_or_insert(function, &is_written);
    if (!is_written) {
        char label[32];
        snprintf(label, sizeof label, ".Lselprof_%" PRIx64, function);
        fprintf(asm_out_file,
                "\t.pushsection .bss.selprof,\"aw\",%%nobits\n\t.balign 8\n%s:\t.zero 8\n"
                "\t.section " SELPROF_COUNTED_SECTION ",\"a" RETAINED "\",%%progbits\n\t.balign 4\n"
                "\t.long %u, %s\n\t.popsection\n",
                label, selprof_firmware_key(function), label);
        counter = declare_data(label);
    }
    return build_fold_addr_expr(counter);
}

/* The calls of a loop are counted, whatever their functions' mode. */
gimple_seq add_group(const placeholder &what)
{
    tree add = ENTRY_POINT(firmware_add, void_type_node, ptr_type_node, uint64_type_node);
    gimple_seq made = nullptr;
    for (uint64_t member : groups[what.subject]) {
        uint64_t function = what.adds_to_nest() ? sites[member].function : member;
        gimple_seq_add_stmt(&made, call(NULL_TREE, add, counter_of(function), what.value));
    }
    return made;
}

/* The call jumps only if the runtime allows it for every open site. */
gimple_seq ask_to_jump(gimple *choice, const vec<tree> &tokens)
{
    tree may_jump = ENTRY_POINT(firmware_may_jump, boolean_type_node, uint32_type_node,
                                ptr_type_node, ptr_type_node);
    placeholder what = read_placeholder(choice);
    tree own_return = create_tmp_reg(ptr_type_node, "own_return");
    gimple_seq made = load_own_return(own_return);
    tree all = boolean_true_node;
    for (int index = what.subject; index != NO_SITE; index = sites[index].parent) {
        tree one = create_tmp_reg(boolean_type_node);
        gimple_seq_add_stmt(&made,
                            call(one, may_jump, tokens[index], own_return, kept_return_of(choice)));
        gimple_seq_add_stmt(&made, gimple_build_assign(one, BIT_AND_EXPR, one, all));
        all = one;
    }
    gimple_seq_add_stmt(&made, gimple_build_assign(what.value, all));
    return made;
}

gimple_seq probe_for(gimple *statement, const vec<tree> &tokens)
{
    placeholder what = read_placeholder(statement);
    switch (what.kind) {
    case probe_kind::count:
        return call(NULL_TREE, ENTRY_POINT(firmware_count, void_type_node, ptr_type_node),
                    counter_of(what.subject));
    case probe_kind::add_counts:
    case probe_kind::add_to_open_nest:
    case probe_kind::add_to_closed_nest:
        return add_group(what);
    case probe_kind::entry:
        return call(tokens[what.subject],
                    ENTRY_POINT(firmware_enter, uint32_type_node, uint32_type_node),
                    key_of(sites[what.subject].function, sites[what.subject].flags));
    case probe_kind::exit:
        return call(NULL_TREE, ENTRY_POINT(firmware_leave, void_type_node, uint32_type_node),
                    tokens[what.subject]);
    case probe_kind::unwind:
        return port::rewind_to(tokens[what.subject]);
    case probe_kind::tail_choice:
        return ask_to_jump(statement, tokens);
    case probe_kind::tail_exit:
        return call(NULL_TREE, ENTRY_POINT(firmware_jump, void_type_node, uint32_type_node),
                    tokens[what.subject]);
    default: /* tail_jump: the site has stayed current */
        return nullptr;
    }
}

} // namespace

void port::expand(function *body, vec<gimple *> &placeholders)
{
    rewind_at_landings(body, placeholders);
    auto_vec<tree> tokens;
    while (tokens.length() < sites.length())
        tokens.safe_push(create_tmp_reg(uint32_type_node, "token"));
    for (gimple *statement : placeholders) {
        gimple_seq probe = probe_for(statement, tokens);
        gimple_seq_set_location(probe, gimple_location(statement));
        insert_before(statement, probe);
        remove_placeholder(statement);
    }
    mark_virtual_operands_for_renaming(body);
}

namespace port
{

selection_mode mode_of(const selection_rule &rule)
{
    if (rule.by || rule.sums)
        fatal_error(
            UNKNOWN_LOCATION,
            "selprof: %s:%u: firmware has neither %<by=%> nor %<+sum=%>; remove that option",
            selection_path(), rule.line);
    if (rule.trace || rule.metrics)
        fatal_error(
            UNKNOWN_LOCATION,
            "selprof: %s:%u: firmware has neither %<trace%> nor metrics; remove that option",
            selection_path(), rule.line);
    return rule.mode == SELECTION_COUNT ? SELECTION_COUNT : SELECTION_TIME;
}

/* A wrapper of setjmp needs a spare word in the jmp_buf, and not every C library has one. */
bool sees_jumps()
{
    return false;
}

bool has_brief_sites()
{
    return false;
}

bool has_thread_locals()
{
    return false;
}

void start_unit()
{
}

void attach_runtime(FILE *out, needs)
{
    /* The program may define this symbol in one of its own libraries, which the linker reads before
     * the runtime. */
    fputs("\t.globl selprof_firmware\n", out);
    if (arm_arch_notm)
        fatal_error(UNKNOWN_LOCATION, "selprof: on bare metal the runtime serves only Cortex-M; "
                                      "name the processor, as in %<-mcpu=cortex-m3%>");
}

void finish_unit()
{
}

tree checkpoint_type()
{
    return uint32_type_node;
}

gimple *checkpoint(tree saved)
{
    return call(saved, ENTRY_POINT(firmware_checkpoint, checkpoint_type()));
}

gimple *rewind_to(tree saved)
{
    return call(NULL_TREE, ENTRY_POINT(firmware_rewind, void_type_node, checkpoint_type()), saved);
}

} // namespace port
