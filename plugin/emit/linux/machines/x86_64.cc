/* The probes on x86-64, where each update is one instruction. */
#include "plugin/emit/linux/machines/instructions.h"

#include "plugin/emit/linux/object.h"
#include "plugin/support/assembly.h"

#define CALL(name) "call *" SELPROF_SYMBOL_NAME(name) "@GOTPCREL(%%%%rip)"
#define CALL_SYMBOL "call *%s@GOTPCREL(%%%%rip)"
#define SET(target) "movl $%u, %%%%" target "\n\t"
#define ADD_BIAS "(%%%%rip), %%1\n\tleaq " COUNTED_LABEL "(%%%%rip), %%0\n\taddq %%%%fs:(%%1), %%0"
#define COUNT_ENTRY(block) "addl $%u, %u(%%" block ")\n\t"
#define COUNT_EXIT(block) "addq $1, %u(%%" block ")\n\t"
#define IF_DUE(name) "jns .Lselprof%%=\n\tleaq %u(%%1), %%0\n\t" CALL(name) "\n.Lselprof%%=:"

namespace
{

/* The countdown lies in the upper half of `calls`. */
constexpr unsigned COUNTDOWN_OFFSET = AT(selprof_node, calls) + 4;
constexpr unsigned COUNTDOWN_STEP = 1U << (SELPROF_COUNTDOWN_SHIFT - 32);

bool is_intel_syntax()
{
    return ix86_asm_dialect == ASM_INTEL;
}

/* Operands are registers only, so the same text serves under -masm=intel. */
__attribute__((format(printf, 1, 2))) assembly code(const char *format, ...)
{
    static char text[512];
    va_list arguments;
    va_start(arguments, format);
    char *end = stpcpy(text, is_intel_syntax() ? ".att_syntax noprefix\n\t" : "");
    end += vsprintf(end, format, arguments);
    stpcpy(end, is_intel_syntax() ? "\n\t.intel_syntax noprefix" : "");
    va_end(arguments);
    return assembly(text);
}

tree scratch()
{
    return create_tmp_reg(ptr_type_node);
}

assembly call_with_node(const char *symbol, const variables &in, unsigned offset)
{
    return code("leaq %u(%%1), %%0\n\t" CALL_SYMBOL, offset, symbol)
        .out("=D", scratch())
        .in("r", in.block);
}

void write_code(FILE *out, const char *text)
{
    fprintf(out, "\t.att_syntax\n%s\t%s\n%s", flag_cf_protection & CF_BRANCH ? "\tendbr64\n" : "",
            text, is_intel_syntax() ? "\t.intel_syntax noprefix\n" : "");
}

} // namespace

namespace machine
{

void prepare_unit(port::needs)
{
    if (!TARGET_LP64)
        fatal_error(UNKNOWN_LOCATION, "selprof: only 64-bit programs can be probed; build without "
                                      "%<-m32%> or %<-mx32%>");
}

/* A call would overwrite a leaf function's variables below the stack pointer. This flag is how
 * GCC rules them out for a hidden call of its own. */
void prepare_function()
{
    cfun->machine->pc_thunk_call_expanded = true;
}

gimple *call_probe(const char *symbol, const variables &in, const nest &own)
{
    return code("leaq " NEST_LABEL "(%%%%rip), %%%%rsi\n\t" CALL_SYMBOL, own.label, symbol)
        .in("D", in.address())
        .clobber("rsi")
        .build();
}

gimple *call_probe(const char *symbol, const variables &in, std::initializer_list<unsigned> offsets)
{
    const unsigned *offset = offsets.begin();
    assembly call = offsets.size() == 0 ? code(CALL_SYMBOL, symbol)
                    : offsets.size() == 1
                        ? code(SET("esi") CALL_SYMBOL, offset[0], symbol).clobber("rsi")
                        : code(SET("esi") SET("edx") CALL_SYMBOL, offset[0], offset[1], symbol)
                              .clobber("rsi")
                              .clobber("rdx");
    return call.in("D", in.address()).build();
}

/* `test` always clears the carry flag. */
void add_patch_point(emitter &out, const patch_point &point)
{
    assembly made =
        code("1: .byte 0xa9\n\t.long " TRAMPOLINE_SYMBOL "-.-4\n\t%s", point.record_at("1b"));
    if (point.jumps)
        made.out("=@ccnc", point.jumps);
    if (point.argument)
        made.in("a", point.argument);
    out.add(made.build());
}

gimple *checkpoint(tree saved)
{
    return code(CALL(checkpoint)).out("=a", saved).build();
}

gimple *rewind_to(tree saved)
{
    return code(CALL(rewind)).in("D", saved).build();
}

} // namespace machine

namespace instructions
{

gimple_seq look_up_block(const variables &in, uint64_t key)
{
    return code("movq (%%2), %%0\n\t"
                "movl %" PRId64 "(%%0), %%k1\n\t"
                "addq %u(%%2), %%1",
                selprof_slot_displacement(key), AT(selprof_context, base))
        .out("=&r", in.caller)
        .out("=&r", in.block)
        .in("r", in.context)
        .build();
}

gimple_seq check_key(const variables &in, uint64_t key, tree slow)
{
    return code("cmpq %%1, %u(%%0)\n\tjne %%l2", AT(selprof_block, key))
        .in("r", in.block)
        .in("r", build_int_cstu(uint64_type_node, key))
        .may_jump_to(slow)
        .build();
}

gimple_seq find_block(const variables &in, unsigned nest_label)
{
    return code("leaq " NEST_LABEL "(%%%%rip), %%0\n\t" CALL(find) "\n\t"
                                                                   "movq %u(%%1), %%2\n\t"
                                                                   "movq (%%2), %%0",
                nest_label, AT(selprof_block, context))
        .out("=D", in.caller)
        .out("=a", in.block)
        .out("=r", in.context)
        .build();
}

gimple_seq load_running_context(tree context)
{
    if (flag_shlib)
        return code("movq " MODULE_SYMBOL "+%u(%%%%rip), %%0\n\t"
                    "testq %%0, %%0\n\t"
                    "jz .Lselprof%%=\n\t"
                    "movq %%%%fs:(%%0), %%0\n"
                    ".Lselprof%%=:\n\t"
                    "addq " SELPROF_SYMBOL_NAME(no_context) "@GOTPCREL(%%%%rip), %%0",
                    AT(selprof_module, context_tls_offset))
            .out("=r", context)
            .build();
    return code("movq " SELPROF_SYMBOL_NAME(context) "@gottpoff(%%%%rip), %%0\n\t"
                                                     "movq %%%%fs:(%%0), %%0")
        .out("=r", context)
        .build();
}

gimple_seq check_owner(const variables &in, tree running, tree slow)
{
    return code("cmpq %%0, %%1\n\tjne %%l2")
        .in("r", in.context)
        .in("r", running)
        .may_jump_to(slow)
        .build();
}

gimple_seq adopt_block(const variables &in)
{
    return code(CALL(adopt) "\n\t"
                            "movq %u(%%0), %%1\n\t"
                            "cmpq %%0, %%3\n\t"
                            "cmovneq (%%1), %%2",
                AT(selprof_block, context))
        .out("=&a", in.block)
        .out("=&r", in.context)
        .out("=r", in.caller)
        .in("D", in.block)
        .in("2", in.caller)
        .build();
}

gimple_seq check_anchor(const variables &in, tree slow)
{
    return code("cmpw $0, %u(%%0)\n\tje %%l1", AT(selprof_block, is_anchor))
        .in("r", in.block)
        .may_jump_to(slow)
        .build();
}

gimple_seq make_current(const variables &in, unsigned offset)
{
    if (!offset)
        return code("movq %%0, (%%1)").in("r", in.block).in("r", in.context).build();
    return code("leaq %u(%%1), %%0\n\tmovq %%0, (%%2)", offset)
        .out("=&r", scratch())
        .in("r", in.block)
        .in("r", in.context)
        .build();
}

gimple_seq count_entry(const variables &in, unsigned offset, tree slow)
{
    return code(COUNT_ENTRY("0") "js %%l1", COUNTDOWN_STEP, offset + COUNTDOWN_OFFSET)
        .in("r", in.block)
        .may_jump_to(slow)
        .build();
}

gimple_seq count_exit(const variables &in, unsigned offset, tree slow)
{
    return code(COUNT_EXIT("0") "js %%l1", offset + AT(selprof_node, returns))
        .in("r", in.block)
        .may_jump_to(slow)
        .build();
}

gimple_seq count_entry_in_line(const variables &in, unsigned offset)
{
    return code(COUNT_ENTRY("1") IF_DUE(start), COUNTDOWN_STEP, offset + COUNTDOWN_OFFSET, offset)
        .out("=D", scratch())
        .in("r", in.block)
        .build();
}

gimple_seq count_exit_in_line(const variables &in, unsigned offset)
{
    return code(COUNT_EXIT("1") IF_DUE(stop), offset + AT(selprof_node, returns), offset)
        .out("=D", scratch())
        .in("r", in.block)
        .build();
}

gimple_seq call_preserving(const char *symbol, const variables &in, unsigned offset)
{
    return call_with_node(symbol, in, offset).build();
}

gimple_seq call_plainly(const char *symbol, const variables &in, unsigned offset)
{
    assembly call = call_with_node(symbol, in, offset);
    for (const char *name : {"rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11"})
        call.clobber(name);
    return call.build();
}

/* Before the module is loaded, a library's probe reads the thread pointer, which is even. An object
 * that is not compiled for a library may still be linked into one, so the linker picks its offset.
 */
gimple_seq load_counters(tree counters)
{
    assembly load =
        flag_shlib ? code("movq " MODULE_SYMBOL "+%u" ADD_BIAS, AT(selprof_module, bias_tls_offset))
                   : code("movq " BIAS_SYMBOL "@gottpoff" ADD_BIAS);
    return load.out("=r", counters).out("=r", scratch()).build();
}

gimple_seq check_counters(tree counters, tree slow)
{
    return code("testb $1, %%b0\n\tjz %%l1").in("r", counters).may_jump_to(slow).build();
}

gimple_seq find_counters(tree counters)
{
    return code("leaq " MODULE_SYMBOL "(%%%%rip), %%1\n\t" CALL(counters) "\n\t%s"
                                                                          "leaq " COUNTED_LABEL
                                                                          "(%%%%rip), %%1\n\t"
                                                                          "addq %%1, %%0",
                flag_shlib ? ""
                           : "movq " BIAS_SYMBOL "@gottpoff(%%rip), %1\n\tmovq %0, %%fs:(%1)\n\t")
        .out("=a", counters)
        .out("=D", scratch())
        .build();
}

gimple_seq add(tree base, int offset, tree amount)
{
    if (tree_fits_uhwi_p(amount) && tree_to_uhwi(amount) <= INT32_MAX)
        return code("addq $%d, %d(%%0)", static_cast<int>(tree_to_uhwi(amount)), offset)
            .in("r", base)
            .build();
    return code("addq %%1, %d(%%0)", offset).in("r", base).in("r", amount).build();
}

void write_call_with_module(FILE *out, const char *symbol, const char *module)
{
    char text[128];
    snprintf(text, sizeof text, "leaq %s(%%rip), %%rdi\n\tjmp *%s@GOTPCREL(%%rip)", module, symbol);
    write_code(out, text);
}

void write_trampoline(FILE *out)
{
    write_code(out,
               "pushq %rdi\n\t.cfi_adjust_cfa_offset 8\n\tleaq " STANDBY_SYMBOL "(%rip), %rdi\n\t"
               "jmp *" SELPROF_SYMBOL_NAME(standby) "@GOTPCREL(%rip)");
}

void write_personality(FILE *out, uint64_t physical_function)
{
    char text[128];
    snprintf(text, sizeof text,
             "movl $%" PRIu64
             ", %%r9d\n\tjmp *" SELPROF_SYMBOL_NAME(personality) "@GOTPCREL(%%rip)",
             physical_function);
    write_code(out, text);
}

} // namespace instructions
