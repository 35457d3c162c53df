/* Probes in line, as abi/probe.h describes them, for any architecture that has instructions. */
#include "plugin/emit/linux/machines/instructions.h"
#include "plugin/emit/linux/object.h"
#include "plugin/emit/return_points.h"
#include "plugin/support/declarations.h"

namespace machine
{

variables make_variables()
{
    return {create_tmp_reg(ptr_type_node, "context"), create_tmp_reg(ptr_type_node, "caller"),
            create_tmp_reg(ptr_type_node, "block")};
}

void find_block(emitter &out, const variables &in, const nest &own)
{
    out.add(instructions::load_running_context(in.context));
    out.add(instructions::look_up_block(in, own.key));
    out.add_slow_path([&](tree slow) { return instructions::check_key(in, own.key, slow); },
                      instructions::find_block(in, own.label));
}

void enter_nest(emitter &out, const variables &in, int index, const nest &own)
{
    find_block(out, in, own);
    enter(out, in, index);
}

void check_owner(emitter &out, const variables &in)
{
    tree running = create_tmp_reg(ptr_type_node, "running");
    out.add(instructions::load_running_context(running));
    out.add_slow_path([&](tree slow) { return instructions::check_owner(in, running, slow); },
                      instructions::adopt_block(in));
}

void enter(emitter &out, const variables &in, int index)
{
    unsigned offset = sites[index].offset;
    out.add(instructions::make_current(in, offset));
    if (sites[index].flags & SELPROF_SITE_TIMED)
        out.add(instructions::call_plainly(SELPROF_SYMBOL_NAME(enter), in, offset));
    else if (!out.deserves_slow_paths())
        out.add(instructions::count_entry_in_line(in, offset));
    else
        out.add_slow_path([&](tree slow) { return instructions::count_entry(in, offset, slow); },
                          instructions::call_preserving(SELPROF_SYMBOL_NAME(start), in, offset));
}

void count_brief(emitter &out, const variables &in, unsigned offset, tree amount)
{
    out.add(instructions::add(in.block, offset, amount));
}

void leave(emitter &out, const variables &in, int index, bool is_unwound, bool goes_back)
{
    unsigned offset = sites[index].offset;
    if (is_unwound)
        out.add(instructions::call_preserving(SELPROF_SYMBOL_NAME(unwind), in, offset));
    else if (sites[index].flags & SELPROF_SITE_TIMED)
        out.add(instructions::call_plainly(SELPROF_SYMBOL_NAME(leave), in, offset));
    else if (!out.deserves_slow_paths())
        out.add(instructions::count_exit_in_line(in, offset));
    else
        out.add_slow_path([&](tree slow) { return instructions::count_exit(in, offset, slow); },
                          instructions::call_preserving(SELPROF_SYMBOL_NAME(stop), in, offset));

    /* Into the block's own context, so that no context ever points at another's node. */
    if (is_root(index))
        out.add(instructions::make_current({in.context, NULL_TREE, in.caller}, 0));
    else if (goes_back)
        out.add(instructions::make_current(in, sites[sites[index].parent].offset));
}

void make_current(emitter &out, const variables &in, int index)
{
    out.add(instructions::make_current(in, sites[index].offset));
}

void ask_to_jump(emitter &out, const variables &in, int index, tree kept_return, tree answer)
{
    tree jumps = create_tmp_reg(boolean_type_node, "jumps");
    tree node = create_tmp_reg(ptr_type_node, "node");
    tree own_return = create_tmp_reg(ptr_type_node, "own_return");
    gimple_seq question = gimple_build_assign(node, POINTER_PLUS_EXPR, in.block, size_int(sites[index].offset));
    gimple_seq_add_stmt(&question, load_own_return(own_return));
    gimple_seq_add_stmt(&question, call(jumps, ENTRY_POINT(may_jump, boolean_type_node, ptr_type_node, ptr_type_node, ptr_type_node), node, own_return, kept_return));
    out.add(gimple_build_assign(jumps, boolean_false_node));
    out.add_slow_path([&](tree slow) { return instructions::check_anchor(in, slow); }, question);
    out.add(gimple_build_assign(answer, jumps));
}

void load_counters(emitter &out, tree counters)
{
    out.add(instructions::load_counters(counters));
    out.add_slow_path([&](tree slow) { return instructions::check_counters(counters, slow); },
                      instructions::find_counters(counters));
}

void count(emitter &out, tree counters, unsigned offset, tree amount)
{
    out.add(instructions::add(counters, static_cast<int>(offset) - 1, amount));
}

void write_module_constructor(FILE *out)
{
    fputs("\t.section .text." MODULE_SYMBOL ",\"axG\",%progbits" IN_MODULE_GROUP
          ".Lselprof_load:\n",
          out);
    instructions::write_load(out);
    fputs("\t.section .init_array.00001,\"awG\",%init_array" IN_MODULE_GROUP
          "\t.balign 8\n\t.quad .Lselprof_load\n",
          out);
}

void write_personality(uint64_t physical_function)
{
    fprintf(asm_out_file,
            "\t.pushsection .text.selprof,\"ax\",%%progbits\n" PERSONALITY_LABEL ":\n",
            physical_function);
    instructions::write_personality(asm_out_file, physical_function);
    fputs("\t.popsection\n", asm_out_file);
}

} // namespace machine
