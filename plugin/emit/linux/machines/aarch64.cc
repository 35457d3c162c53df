/* The probes on AArch64. A test leaves its branch to GCC, which knows how far each kind reaches. */
#include "plugin/emit/linux/machines/instructions.h"

#include "plugin/emit/linux/object.h"
#include "plugin/support/assembly.h"

#define ADDRESS(target, symbol) \
    "adrp " target ", " symbol "\n\tadd " target ", " target ", :lo12:" symbol "\n\t"
/* Not through the PLT, whose lazy binding keeps only the registers of arguments. */
#define FROM_GOT(symbol) "adrp x16, :got:" symbol "\n\tldr x16, [x16, :got_lo12:" symbol "]\n\t"
#define CALL(symbol) FROM_GOT(symbol) "blr x16"
#define PRESERVING(symbol) symbol SELPROF_EXPAND_AND_QUOTE(SELPROF_PRESERVING())
#define CALL_PRESERVING(name) CALL(PRESERVING(SELPROF_SYMBOL_NAME(name)))
/* A thread's variable lies at the sum of the two. The linker would take a direct offset even in a
 * library, where it is wrong; in an executable it makes one of this. */
#define TLS_ADDRESS(pointer, offset, symbol)                                  \
    "mrs " pointer ", tpidr_el0\n\tadrp " offset ", :gottprel:" symbol "\n\t" \
    "ldr " offset ", [" offset ", :gottprel_lo12:" symbol "]\n\t"
/* `bti c`, in the spelling that every assembler knows. */
#define LANDING_PAD "\thint 34\n\t"

namespace
{

constexpr uint64_t COUNTDOWN_STEP = UINT64_C(1) << SELPROF_COUNTDOWN_SHIFT;

/* An asm statement's text, line by line: GCC takes its length from the number of lines. */
class code
{
  public:
    __attribute__((format(printf, 2, 3))) code &add(const char *format, ...)
    {
        va_list arguments;
        va_start(arguments, format);
        if (length)
            length += sprintf(text + length, "\n\t");
        length += vsnprintf(text + length, sizeof text - length, format, arguments);
        va_end(arguments);
        gcc_assert(length + 2 < sizeof text);
        return *this;
    }

    /* Gives the register that holds the sum. An immediate has 12 bits, which may be shifted. */
    const char *sum(const char *target, const char *base, int offset)
    {
        constexpr int LOW = 0xfff, HIGH = LOW << 12;
        for (int part; offset; offset -= part, base = target) {
            part = offset > LOW ? MIN(offset & ~LOW, HIGH) : offset;
            add("add %s, %s, %d", target, base, part);
        }
        return base;
    }

    /* Adds %3 to the word at an offset from %4, and leaves the word's new value in %0 if that
     * `is_wanted`. A signal makes the exclusive store fail. */
    code &update(int offset, bool is_wanted)
    {
        const char *word = sum("%1", "%4", offset);
        if (!TARGET_LSE)
            return add(".Lselprof_retry%%=: ldxr %%0, [%s]", word)
                .add("add %%0, %%0, %%3")
                .add("stxr %%w2, %%0, [%s]", word)
                .add("cbnz %%w2, .Lselprof_retry%%=");
        if (!is_wanted)
            return add("stadd %%3, [%s]", word);
        return add("ldadd %%3, %%0, [%s]", word).add("add %%0, %%0, %%3");
    }

    code &call(const char *symbol, const char *suffix, const char *block, unsigned offset)
    {
        if (sum("x0", block, offset) == block)
            add("mov x0, %s", block);
        return add(CALL("%s%s"), symbol, suffix, symbol, suffix);
    }

    assembly statement() const
    {
        return assembly(text);
    }

  private:
    char text[1024];
    size_t length = 0;
};

tree scratch()
{
    return create_tmp_reg(ptr_type_node);
}

tree number()
{
    return create_tmp_reg(long_integer_type_node);
}

/* x0 carries the argument and the result. */
gimple *calling(assembly call)
{
    for (const char *name : {"x0", "x16", "x17", "x30", "cc"})
        call.clobber(name);
    return call.build();
}

/* `text` sets the other arguments. */
gimple *calling_with_open_nest(code text, const char *symbol, const variables &in)
{
    return calling(text.call(symbol, PRESERVING(""), "%0", 0)
                       .statement()
                       .in("r", in.address())
                       .clobber("x1")
                       .clobber("x2"));
}

/* With the operands that code::update names. */
assembly updating(const code &text, tree result, tree base, tree amount)
{
    return text.statement()
        .out("=&r", result)
        .out("=&r", scratch())
        .out("=&r", scratch())
        .in(TARGET_LSE ? "r" : "rI", amount)
        .in("r", base);
}

gimple_seq then_test(gimple_seq before, tree_code comparison, tree left, tree right)
{
    gimple_seq_add_stmt(&before, gimple_build_cond(comparison, left, right, NULL_TREE, NULL_TREE));
    return before;
}

gimple_seq count_and_test(tree block, unsigned offset, uint64_t amount)
{
    tree sum = number();
    return then_test(
        updating(code().update(offset, true), sum, block, build_int_cstu(uint64_type_node, amount))
            .build(),
        LT_EXPR, sum, build_zero_cst(TREE_TYPE(sum)));
}

gimple_seq count_and_call(const char *symbol, tree block, unsigned offset, unsigned field,
                          uint64_t amount)
{
    return calling(updating(code()
                                .update(offset + field, true)
                                .add("tbz %%0, 63, .Lselprof%%=")
                                .call(symbol, PRESERVING(""), "%4", offset)
                                .add(".Lselprof%%=:"),
                            number(), block, build_int_cstu(uint64_type_node, amount)));
}

} // namespace

namespace machine
{

void prepare_unit(port::needs)
{
    if (TARGET_ILP32 || BYTES_BIG_ENDIAN)
        fatal_error(UNKNOWN_LOCATION, "selprof: only 64-bit little-endian programs can be probed; "
                                      "build without %<-mabi=ilp32%> or %<-mbig-endian%>");
}

/* Nothing lies below the stack pointer, and each call names the link register as lost. */
void prepare_function()
{
}

gimple *call_probe(const char *symbol, const variables &in, const nest &own)
{
    return calling_with_open_nest(code().add(ADDRESS("x1", NEST_LABEL), own.label, own.label),
                                  symbol, in);
}

gimple *call_probe(const char *symbol, const variables &in, std::initializer_list<unsigned> offsets)
{
    code text;
    unsigned argument = 1;
    for (unsigned offset : offsets) {
        text.add("mov w%u, %u", argument, offset & UINT16_MAX);
        if (offset > UINT16_MAX)
            text.add("movk w%u, %u, lsl 16", argument, offset >> 16);
        argument++;
    }
    return calling_with_open_nest(text, symbol, in);
}

void add_patch_point(emitter &out, const patch_point &point)
{
    code text;
    if (point.argument)
        text.add("mov x0, %%%d", point.jumps ? 1 : 0);
    text.add("1: nop\n\t%s", point.record_at("1b"));
    tree answer = number();
    assembly made = (point.jumps ? text.add("mov %%0, x0") : text).statement();
    if (point.jumps)
        made.out("=r", answer);
    if (point.argument)
        made.in("r", point.argument).clobber("x0");
    out.add(made.clobber("x16").clobber("x17").clobber("x30").clobber("cc").build());
    if (point.jumps)
        out.add(
            gimple_build_assign(point.jumps, NE_EXPR, answer, build_zero_cst(TREE_TYPE(answer))));
}

gimple *checkpoint(tree saved)
{
    return calling(assembly(CALL_PRESERVING(checkpoint) "\n\tmov %0, x0").out("=r", saved));
}

gimple *rewind_to(tree saved)
{
    return calling(assembly("mov x0, %0\n\t" CALL_PRESERVING(rewind)).in("r", saved));
}

} // namespace machine

namespace instructions
{

/* The slot's offset is a register's, so that only the load waits for the caller. */
gimple_seq look_up_block(const variables &in, uint64_t key)
{
    return code()
        .add("ldr %%0, [%%3]")
        .add("ldr %%2, [%%3, %u]", AT(selprof_context, base))
        .add("ldr %%w1, [%%0, %%4]")
        .add("add %%1, %%1, %%2")
        .statement()
        .out("=&r", in.caller)
        .out("=r", in.block)
        .out("=&r", scratch())
        .in("r", in.context)
        .in("r", build_int_cst(long_integer_type_node, selprof_slot_displacement(key)))
        .build();
}

gimple_seq check_key(const variables &in, uint64_t key, tree)
{
    tree found = number();
    assembly load = code().add("ldr %%0, [%%1, %u]", AT(selprof_block, key)).statement();
    return then_test(load.out("=r", found).in("r", in.block).build(), NE_EXPR, found,
                     build_int_cst(TREE_TYPE(found), key));
}

gimple_seq find_block(const variables &in, unsigned nest_label)
{
    return calling(code()
                       .add(ADDRESS("x0", NEST_LABEL) CALL_PRESERVING(find), nest_label, nest_label)
                       .add("mov %%0, x0")
                       .add("ldr %%1, [x0, %u]", AT(selprof_block, context))
                       .add("ldr %%2, [%%1]")
                       .statement()
                       .out("=r", in.block)
                       .out("=r", in.context)
                       .out("=r", in.caller));
}

gimple_seq load_running_context(tree context)
{
    if (flag_shlib)
        return code()
            .add("adrp %%0, " MODULE_SYMBOL "+%u", AT(selprof_module, context_tls_offset))
            .add("ldr %%0, [%%0, :lo12:" MODULE_SYMBOL "+%u]",
                 AT(selprof_module, context_tls_offset))
            .add("cbz %%0, .Lselprof%%=\n\tmrs %%1, tpidr_el0\n\tldr %%0, [%%1, %%0]")
            .add(".Lselprof%%=: adrp %%1, :got:%s", SELPROF_SYMBOL_NAME(no_context))
            .add("ldr %%1, [%%1, :got_lo12:%s]", SELPROF_SYMBOL_NAME(no_context))
            .add("add %%0, %%0, %%1")
            .statement()
            .out("=r", context)
            .out("=r", scratch())
            .build();
    return assembly(TLS_ADDRESS("%1", "%0", SELPROF_SYMBOL_NAME(context)) "ldr %0, [%1, %0]")
        .out("=r", context)
        .out("=r", scratch())
        .build();
}

gimple_seq check_owner(const variables &in, tree running, tree)
{
    return then_test(nullptr, NE_EXPR, in.context, running);
}

gimple_seq adopt_block(const variables &in)
{
    return calling(code()
                       .add("mov x0, %%0\n\t" CALL_PRESERVING(adopt))
                       .add("cmp x0, %%0")
                       .add("mov %%0, x0")
                       .add("ldr %%1, [x0, %u]", AT(selprof_block, context))
                       .add("ldr x0, [%%1]")
                       .add("csel %%2, %%2, x0, eq")
                       .statement()
                       .out("=r", in.block)
                       .out("=r", in.context)
                       .out("=r", in.caller)
                       .in("0", in.block)
                       .in("2", in.caller));
}

gimple_seq check_anchor(const variables &in, tree)
{
    tree found = number();
    assembly load = code().add("ldrh %%w0, [%%1, %u]", AT(selprof_block, is_anchor)).statement();
    return then_test(load.out("=r", found).in("r", in.block).build(), EQ_EXPR, found,
                     build_zero_cst(TREE_TYPE(found)));
}

gimple_seq make_current(const variables &in, unsigned offset)
{
    code text;
    const char *node = text.sum("%0", "%1", offset);
    return text.add("str %s, [%%2]", node)
        .statement()
        .out("=&r", scratch())
        .in("r", in.block)
        .in("r", in.context)
        .build();
}

gimple_seq count_entry(const variables &in, unsigned offset, tree)
{
    return count_and_test(in.block, offset + AT(selprof_node, calls), COUNTDOWN_STEP);
}

gimple_seq count_exit(const variables &in, unsigned offset, tree)
{
    return count_and_test(in.block, offset + AT(selprof_node, returns), 1);
}

gimple_seq count_entry_in_line(const variables &in, unsigned offset)
{
    return count_and_call(SELPROF_SYMBOL_NAME(start), in.block, offset, AT(selprof_node, calls),
                          COUNTDOWN_STEP);
}

gimple_seq count_exit_in_line(const variables &in, unsigned offset)
{
    return count_and_call(SELPROF_SYMBOL_NAME(stop), in.block, offset, AT(selprof_node, returns),
                          1);
}

gimple_seq call_preserving(const char *symbol, const variables &in, unsigned offset)
{
    return calling(code().call(symbol, PRESERVING(""), "%0", offset).statement().in("r", in.block));
}

gimple_seq call_plainly(const char *symbol, const variables &in, unsigned offset)
{
    assembly call = code().call(symbol, "", "%0", offset).statement().in("r", in.block);
    for (int index = R1_REGNUM; index <= R15_REGNUM; index++) {
        if (fixed_regs[index]) /* as under -mtrack-speculation; GCC would not save it */
            return call_preserving(symbol, in, offset);
        call.clobber(reg_names[index]);
    }
    return calling(call);
}

gimple_seq load_counters(tree counters)
{
    code text;
    if (flag_shlib) /* before the module is loaded this reads a pointer of libc's, which is even */
        text.add("adrp %%0, " MODULE_SYMBOL "+%u", AT(selprof_module, bias_tls_offset))
            .add("ldr %%0, [%%0, :lo12:" MODULE_SYMBOL "+%u]", AT(selprof_module, bias_tls_offset))
            .add("mrs %%1, tpidr_el0\n\tldr %%1, [%%1, %%0]");
    else
        text.add(TLS_ADDRESS("%%1", "%%0", BIAS_SYMBOL) "ldr %%1, [%%1, %%0]");
    return text.add(ADDRESS("%%0", COUNTED_LABEL) "add %%0, %%0, %%1")
        .statement()
        .out("=r", counters)
        .out("=r", scratch())
        .build();
}

gimple_seq check_counters(tree counters, tree)
{
    tree address = number();
    tree odd = number();
    gimple_seq test = gimple_build_assign(address, NOP_EXPR, counters);
    gimple_seq_add_stmt(
        &test, gimple_build_assign(odd, BIT_AND_EXPR, address, build_one_cst(TREE_TYPE(odd))));
    return then_test(test, EQ_EXPR, odd, build_zero_cst(TREE_TYPE(odd)));
}

gimple_seq find_counters(tree counters)
{
    code text;
    text.add(ADDRESS("x0", MODULE_SYMBOL) CALL_PRESERVING(counters));
    if (!flag_shlib)
        text.add(TLS_ADDRESS("x16", "x17", BIAS_SYMBOL) "str x0, [x16, x17]");
    return calling(
        text.add(ADDRESS("%%0", COUNTED_LABEL) "add %%0, %%0, x0").statement().out("=r", counters));
}

gimple_seq add(tree base, int offset, tree amount)
{
    return updating(code().update(offset, false), number(), base, amount).build();
}

void write_call_with_module(FILE *out, const char *symbol, const char *module)
{
    fprintf(out, LANDING_PAD ADDRESS("x0", "%s") FROM_GOT("%s") "br x16\n", module, module, symbol,
            symbol);
}

void write_trampoline(FILE *out)
{
    fputs("\t" ADDRESS("x17", STANDBY_SYMBOL) FROM_GOT(SELPROF_SYMBOL_NAME(standby)) "br x16\n",
          out);
}

void write_personality(FILE *out, uint64_t physical_function)
{
    fprintf(out, LANDING_PAD "mov x5, %u\n\tmovk x5, %u, lsl 16\n\t",
            static_cast<uint16_t>(physical_function),
            static_cast<uint16_t>(physical_function >> 16));
    fputs(FROM_GOT(SELPROF_SYMBOL_NAME(personality)) "br x16\n", out);
}

} // namespace instructions
