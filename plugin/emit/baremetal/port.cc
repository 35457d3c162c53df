/* The probes on bare metal: calls of the runtime, as abi/firmware.h lists them, or a few
 * instructions in line. Each site stands alone. */
#include "plugin/support/port.h"

#include "abi/firmware.h"
#include "plugin/emit/baremetal/in_line.h"
#include "plugin/emit/landing.h"
#include "plugin/emit/return_points.h"
#include "plugin/lower/placeholders.h"
#include "plugin/select/choice.h"
#include "plugin/support/declarations.h"
#include "plugin/support/hash.h"

namespace
{

tree key_of(uint64_t function, unsigned site_flags)
{
    return build_int_cstu(uint32_type_node,
                          selprof_firmware_key(function) |
                              (site_flags & SELPROF_SITE_RESUMED ? SELPROF_KEY_RESUMED : 0));
}

#define SWITCH_SYMBOL "selprof_switch_%" PRIx64

/* `group` is that of both sections, or empty. */
void write_counter(FILE *out, const char *label, const char *group, uint64_t function,
                   selprof_counter_kind kind, unsigned start)
{
    const char *grouped = *group ? "G" : "";
    fprintf(out,
            "\t.pushsection .%s.selprof,\"aw%s\",%%%s%s\n\t.balign 8\n%s:\t.long %u, 0\n"
            "\t.section " SELPROF_COUNTED_SECTION ",\"a%s" RETAINED "\",%%progbits%s\n\t.balign 4\n"
            "\t.long %u, %s + %d\n\t.popsection\n",
            start ? "data" : "bss", grouped, start ? "progbits" : "nobits", group, label, start,
            grouped, group, selprof_firmware_key(function), label, kind);
}

/* The address of the function's standby counter, which all units share. */
tree switch_of(uint64_t function)
{
    static id_map<tree> *switches = new id_map<tree>;
    bool is_declared;
    tree &declared = switches->get_or_insert(function, &is_declared);
    if (!is_declared) {
        char label[32];
        snprintf(label, sizeof label, SWITCH_SYMBOL, function);
        declared = declare_data(label);
    }
    return build_fold_addr_expr(declared);
}

/* The address of the unit's counter of this kind for the function. */
tree counter_of(uint64_t function, selprof_counter_kind kind)
{
    static id_map<tree> *counters = new id_map<tree>;
    uint64_t id = hasher().add(function).add(kind).result();
    bool is_written;
    tree &counter = counters->get_or_insert(id, &is_written);
    if (!is_written) {
        char label[32];
        snprintf(label, sizeof label, ".Lselprof_%" PRIx64, id);
        write_counter(asm_out_file, label, "", function, kind, 0);
        counter = declare_data(label);
    }
    return build_fold_addr_expr(counter);
}

/* The calls of a loop are counted, whatever their functions' mode. */
gimple_seq add_group(const placeholder &what)
{
    tree add = ENTRY_POINT(firmware_add, void_type_node, ptr_type_node, uint64_type_node);
    tree add_if_on = ENTRY_POINT(firmware_add_if_on, void_type_node, ptr_type_node, ptr_type_node,
                                 uint64_type_node);
    gimple_seq made = nullptr;
    for (uint64_t member : groups[what.subject]) {
        uint64_t function = what.adds_to_nest() ? sites[member].function : member;
        if (what.adds_to_nest() && is_standby(member))
            gimple_seq_add_stmt(&made, call(NULL_TREE, add_if_on,
                                            counter_of(function, SELPROF_COUNTER_OF_STANDBY_LOOPS),
                                            switch_of(function), what.value));
        else
            gimple_seq_add_stmt(
                &made,
                call(NULL_TREE, add, counter_of(function, SELPROF_COUNTER_OF_LOOPS), what.value));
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

gimple *count(uint64_t function, bool is_in_line)
{
    if (is_in_line)
        return count_in_line(counter_of(function, SELPROF_COUNTER_IN_LINE));
    return call(NULL_TREE, ENTRY_POINT(firmware_count, void_type_node, ptr_type_node),
                counter_of(function, SELPROF_COUNTER_CALLED));
}

gimple *enter(const site &entered, tree token)
{
    tree key = key_of(entered.function, entered.flags);
    if (entered.flags & SELPROF_SITE_TRACED)
        fputs("\t.globl selprof_ring\n", asm_out_file);
    if (entered.flags & SELPROF_SITE_STANDBY) {
        tree counter = switch_of(entered.function);
        if (has_probes_in_line())
            return standby_in_line(token, counter, key);
        return call(
            token, ENTRY_POINT(firmware_standby, uint32_type_node, ptr_type_node, uint32_type_node),
            counter, key);
    }
    if (entered.flags & SELPROF_SITE_TRACED)
        return call(token, ENTRY_POINT(firmware_enter_traced, uint32_type_node, uint32_type_node),
                    key);
    return call(token, ENTRY_POINT(firmware_enter, uint32_type_node, uint32_type_node), key);
}

gimple *leave(const site &left, tree token)
{
    if (left.flags & SELPROF_SITE_STANDBY && has_probes_in_line())
        return leave_in_line(token);
    return call(NULL_TREE, ENTRY_POINT(firmware_leave, void_type_node, uint32_type_node), token);
}

gimple_seq probe_for(gimple *statement, const vec<tree> &tokens, bool counts_in_line)
{
    placeholder what = read_placeholder(statement);
    switch (what.kind) {
    case probe_kind::count:
        return count(what.subject, counts_in_line);
    case probe_kind::add_counts:
    case probe_kind::add_to_open_nest:
    case probe_kind::add_to_closed_nest:
        return add_group(what);
    case probe_kind::entry:
        return enter(sites[what.subject], tokens[what.subject]);
    case probe_kind::exit:
        return leave(sites[what.subject], tokens[what.subject]);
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
    bool counts_in_line = may_count_in_line(body);
    for (gimple *statement : placeholders) {
        gimple_seq probe = probe_for(statement, tokens, counts_in_line);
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
    if (rule.metrics)
        fatal_error(UNKNOWN_LOCATION, "selprof: %s:%u: firmware has no metrics; remove that option",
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

/* With -flto, several units' definitions may meet in one file. */
bool define_switch(FILE *out, uint64_t function, unsigned mode)
{
    char label[32], group[48];
    snprintf(label, sizeof label, SWITCH_SYMBOL, function);
    snprintf(group, sizeof group, ",%s,comdat", label);
    fprintf(out, "\t.ifndef %s\n\t.weak %s\n", label, label);
    write_counter(out, label, group, function, SELPROF_COUNTER_STANDBY, mode);
    fputs("\t.endif\n", out);
    return true;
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
