/* Probes in line, as abi/probe.h describes them, for any architecture that has instructions. */
#include "plugin/emit/linux/machines/instructions.h"
#include "plugin/emit/linux/object.h"

namespace machine
{

variables make_variables()
{
    return {create_tmp_reg(ptr_type_node, "stack"), create_tmp_reg(ptr_type_node, "caller"),
            create_tmp_reg(ptr_type_node, "block")};
}

void enter_nest(emitter &out, const variables &in, int index, const nest &own)
{
    out.add(instructions::load_running_stack(in.stack));
    out.add(instructions::look_up_block(in, own.key));
    out.add_slow_path([&](tree slow) { return instructions::check_key(in, own.key, slow); },
                      instructions::find_block(in, own.label));
    enter(out, in, index);
}

void check_owner(emitter &out, const variables &in)
{
    tree running = create_tmp_reg(ptr_type_node, "running");
    out.add(instructions::load_running_stack(running));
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

void count_brief(emitter &out, const variables &in, unsigned offset)
{
    out.add(instructions::add_one(in.block, offset));
}

void leave(emitter &out, const variables &in, int index, marker_kind kind, bool goes_back)
{
    unsigned offset = sites[index].offset;
    if (kind == marker_kind::unwind)
        out.add(instructions::call_preserving(SELPROF_SYMBOL_NAME(unwind), in, offset));
    else if (sites[index].flags & SELPROF_SITE_TIMED)
        out.add(instructions::call_plainly(SELPROF_SYMBOL_NAME(leave), in, offset));
    else if (!out.deserves_slow_paths())
        out.add(instructions::count_exit_in_line(in, offset));
    else
        out.add_slow_path([&](tree slow) { return instructions::count_exit(in, offset, slow); },
                          instructions::call_preserving(SELPROF_SYMBOL_NAME(stop), in, offset));

    /* Into the block's own stack, so that no stack ever points at another's node. */
    if (is_root(index))
        out.add(instructions::make_current({in.stack, NULL_TREE, in.caller}, 0));
    else if (goes_back)
        out.add(instructions::make_current(in, sites[sites[index].parent].offset));
}

void load_counters(emitter &out, tree counters)
{
    out.add(instructions::load_counters(counters));
    out.add_slow_path([&](tree slow) { return instructions::check_counters(counters, slow); },
                      instructions::find_counters(counters));
}

void count(emitter &out, tree counters, unsigned offset)
{
    out.add(instructions::add_one(counters, static_cast<int>(offset) - 1));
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
