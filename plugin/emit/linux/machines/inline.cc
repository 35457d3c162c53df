/* Probes in line, as abi/probe.h describes them, for any architecture that has instructions. */
#include "plugin/emit/linux/machines/instructions.h"
#include "plugin/emit/linux/object.h"

namespace
{

void find_block(emitter &out, const variables &in, const nest &own)
{
    out.add(instructions::load_running_context(in.context));
    out.add(instructions::look_up_block(in, own.key));
    out.add_slow_path([&](tree slow) { return instructions::check_key(in, own.key, slow); },
                      instructions::find_block(in, own.label));
    in.store(out);
}

void check_owner(emitter &out, const variables &in)
{
    tree running = create_tmp_reg(ptr_type_node, "running");
    in.load(out, {in.context});
    out.add(instructions::load_running_context(running));
    out.add_slow_path([&](tree slow) { return instructions::check_owner(in, running, slow); },
                      in.in_memory ? machine::call_probe(SELPROF_SYMBOL_NAME(check_owner), in, {})
                                   : instructions::adopt_block(in));
}

void count_entry(emitter &out, const variables &in, int index)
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

void enter_nest(emitter &out, const variables &in, int index, const nest &own)
{
    find_block(out, in, own);
    count_entry(out, in, index);
}

void enter(emitter &out, const variables &in, int index, bool checks_owner)
{
    if (checks_owner)
        check_owner(out, in);
    in.load(out, {in.context, in.block});
    count_entry(out, in, index);
}

void leave(emitter &out, const variables &in, int index, bool is_unwound, bool goes_back)
{
    unsigned offset = sites[index].offset;
    in.load(out, {in.block});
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
    if (goes_back && is_root(index)) {
        in.load(out, {in.context, in.caller});
        out.add(instructions::make_current({in.context, NULL_TREE, in.caller, NULL_TREE}, 0));
    } else if (goes_back) {
        in.load(out, {in.context});
        out.add(instructions::make_current(in, sites[sites[index].parent].offset));
    }
}

constexpr nest_probes PROBES = {find_block, enter_nest, check_owner, enter, leave};

} // namespace

namespace machine
{

const nest_probes *const inline_probes = &PROBES;

void count_brief(emitter &out, const variables &in, unsigned offset, tree amount)
{
    in.load(out, {in.block});
    out.add(instructions::add(in.block, offset, amount));
}

void ask_unless_anchor(emitter &out, const variables &in, gimple_seq question)
{
    out.add_slow_path([&](tree slow) { return instructions::check_anchor(in, slow); }, question);
}

void load_counters(emitter &out, tree counters, bool is_called)
{
    if (is_called) {
        out.add(instructions::find_counters(counters));
        return;
    }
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
    instructions::write_call_with_module(out, SELPROF_SYMBOL_NAME(load), MODULE_SYMBOL);
    fputs("\t.section .init_array.00001,\"awG\",%init_array" IN_MODULE_GROUP
          "\t.balign 8\n\t.quad .Lselprof_load\n",
          out);
}

void write_standby_code(FILE *out)
{
    fputs("\t.section .text." STANDBY_SYMBOL ",\"axG\",%progbits" IN_STANDBY_GROUP
          "\t.balign 16\n\t.weak " TRAMPOLINE_SYMBOL "\n\t.hidden " TRAMPOLINE_SYMBOL
          "\n" TRAMPOLINE_SYMBOL ":\n\t.cfi_startproc\n",
          out);
    instructions::write_trampoline(out);
    fputs("\t.cfi_endproc\n.Lselprof_load_standby:\n", out);
    instructions::write_call_with_module(out, SELPROF_SYMBOL_NAME(load_standby), STANDBY_SYMBOL);
    fputs(".Lselprof_unload_standby:\n", out);
    instructions::write_call_with_module(out, SELPROF_SYMBOL_NAME(unload_standby), STANDBY_SYMBOL);
    fputs("\t.section .init_array.00001,\"awG\",%init_array" IN_STANDBY_GROUP
          "\t.balign 8\n\t.quad .Lselprof_load_standby\n"
          "\t.section .fini_array.00001,\"awG\",%fini_array" IN_STANDBY_GROUP
          "\t.balign 8\n\t.quad .Lselprof_unload_standby\n",
          out);
}

void write_personality(uint64_t physical_function)
{
    fprintf(asm_out_file,
            "\t.pushsection .text.selprof,\"ax\",%%progbits\n\t.weak " PERSONALITY_LABEL
            "\n\t.hidden " PERSONALITY_LABEL "\n" PERSONALITY_LABEL ":\n",
            physical_function, physical_function, physical_function);
    instructions::write_personality(asm_out_file, physical_function);
    fputs("\t.popsection\n", asm_out_file);
}

} // namespace machine
