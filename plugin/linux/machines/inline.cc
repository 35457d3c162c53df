/* Probes in line, as abi/probe.h describes them, for any architecture that has instructions. */
#include "plugin/linux/machines/instructions.h"
#include "plugin/linux/object.h"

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
    out.add_detour([&](tree slow) { return instructions::check_key(in, own.key, slow); },
                   instructions::find_block(in, own.label));
    enter(out, in, index);
}

void check_owner(emitter &out, const variables &in)
{
    tree running = create_tmp_reg(ptr_type_node, "running");
    out.add(instructions::load_running_stack(running));
    out.add_detour([&](tree slow) { return instructions::check_owner(in, running, slow); },
                   instructions::adopt_block(in));
}

void enter(emitter &out, const variables &in, int index)
{
    unsigned place = sites[index].place;
    out.add(instructions::make_current(in, place));
    if (sites[index].flags & SELPROF_SITE_TIMED)
        out.add(instructions::call_plainly(SELPROF_SYMBOL_NAME(enter), in, place));
    else if (!out.deserves_detours())
        out.add(instructions::count_entry_in_line(in, place));
    else
        out.add_detour([&](tree slow) { return instructions::count_entry(in, place, slow); },
                       instructions::call_preserving(SELPROF_SYMBOL_NAME(start), in, place));
}

void count_brief(emitter &out, const variables &in, unsigned place)
{
    out.add(instructions::add_one(in.block, place));
}

void leave(emitter &out, const variables &in, int index, marker_kind kind, bool goes_back)
{
    unsigned place = sites[index].place;
    if (kind == marker_kind::unwind)
        out.add(instructions::call_preserving(SELPROF_SYMBOL_NAME(unwind), in, place));
    else if (sites[index].flags & SELPROF_SITE_TIMED)
        out.add(instructions::call_plainly(SELPROF_SYMBOL_NAME(leave), in, place));
    else if (!out.deserves_detours())
        out.add(instructions::count_exit_in_line(in, place));
    else
        out.add_detour([&](tree slow) { return instructions::count_exit(in, place, slow); },
                       instructions::call_preserving(SELPROF_SYMBOL_NAME(stop), in, place));

    /* Into the block's own stack, so that no stack ever points at another's node. */
    if (is_root(index))
        out.add(instructions::make_current({in.stack, NULL_TREE, in.caller}, 0));
    else if (goes_back)
        out.add(instructions::make_current(in, sites[sites[index].parent].place));
}

void load_counters(emitter &out, tree counters)
{
    out.add(instructions::load_counters(counters));
    out.add_detour([&](tree slow) { return instructions::check_counters(counters, slow); },
                   instructions::find_counters(counters));
}

void count(emitter &out, tree counters, unsigned place)
{
    out.add(instructions::add_one(counters, static_cast<int>(place) - 1));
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

void write_personality(uint64_t host)
{
    fprintf(asm_out_file,
            "\t.pushsection .text.selprof,\"ax\",%%progbits\n" PERSONALITY_LABEL ":\n", host);
    instructions::write_personality(asm_out_file, host);
    fputs("\t.popsection\n", asm_out_file);
}

} // namespace machine
