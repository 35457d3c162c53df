/* The probes on bare metal: calls of the runtime, as abi/firmware.h lists them. They are smaller
 * than inline code, and each site stands alone. */
#include "plugin/support/port.h"

#include "abi/firmware.h"
#include "plugin/emit/landing.h"
#include "plugin/lower/sites.h"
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

gimple *probe_for(const placeholder &what, vec<tree> &tokens)
{
    if (what.kind == marker_kind::count)
        return call(NULL_TREE, ENTRY_POINT(firmware_count, void_type_node, ptr_type_node),
                    counter_of(what.subject));
    tree &token = tokens[what.subject];
    if (!token)
        token = create_tmp_reg(uint32_type_node, "token");
    const site &own = sites[what.subject];
    if (what.kind == marker_kind::entry)
        return call(token, ENTRY_POINT(firmware_enter, uint32_type_node, uint32_type_node),
                    key_of(own.function, own.flags));
    if (what.kind == marker_kind::exit)
        return call(NULL_TREE, ENTRY_POINT(firmware_leave, void_type_node, uint32_type_node),
                    token);
    return port::rewind_to(token);
}

} // namespace

void port::expand(function *body, vec<gimple *> &placeholders)
{
    rewind_at_landings(body, placeholders);
    auto_vec<tree> tokens;
    tokens.safe_grow_cleared(sites.length());
    for (gimple *statement : placeholders) {
        gimple *probe = probe_for(read_placeholder(statement), tokens);
        gimple_set_location(probe, gimple_location(statement));
        gimple_stmt_iterator position = gsi_for_stmt(statement);
        gsi_insert_before(&position, probe, GSI_SAME_STMT);
        remove_statement(&position);
    }
    mark_virtual_operands_for_renaming(body);
}

namespace port
{

selection_mode mode_of(const selection_rule &rule)
{
    if (rule.trace || rule.metrics)
        fatal_error(
            UNKNOWN_LOCATION,
            "selprof: %s:%u: firmware has neither %<trace%> nor metrics; remove that option",
            selection_path(), rule.line);
    return rule.mode == SELECTION_COUNT ? SELECTION_COUNT : SELECTION_TIME;
}

/* No place in a jmp_buf is free in every C library. */
bool sees_jumps()
{
    return false;
}

void start_unit()
{
}

void attach_runtime(FILE *out)
{
    /* The linker must know of this need before it passes the program's own libraries. */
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
