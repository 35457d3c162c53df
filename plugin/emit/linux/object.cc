#include "plugin/emit/linux/object.h"

#include "plugin/support/hash.h"
#include "plugin/support/port.h"

namespace
{

vec<uint64_t> counted;

} // namespace

unsigned write_nest(const selprof_nest &nest, const selprof_site *nest_sites)
{
    static id_map<unsigned> *labels = new id_map<unsigned>;
    bool is_written;
    unsigned &label = labels->get_or_insert(nest.key, &is_written);
    if (is_written)
        return label;
    label = labels->elements();
    fprintf(asm_out_file,
            "\t.pushsection .rodata.selprof,\"a\",%%progbits\n\t.balign 8\n" NEST_LABEL ":\n"
            "\t.quad %" PRIu64 "\n\t.long %u\n\t.short %u, %u\n\t.quad %" PRIu64 "\n",
            label, nest.key, nest.block_size, nest.site_count, nest.frame_kib,
            nest.physical_function);
    for (const selprof_site *each = nest_sites; each < nest_sites + nest.site_count; each++)
        fprintf(asm_out_file, "\t.quad %" PRIu64 "\n\t.long %u\n\t.short %u, %u\n", each->function,
                each->offset, each->parent, each->flags);
    fputs("\t.popsection\n", asm_out_file);
    return label;
}

unsigned write_steps(const selprof_step *steps, unsigned count)
{
    static id_map<unsigned> *labels = new id_map<unsigned>;
    hasher key;
    for (const selprof_step *each = steps; each < steps + count; each++)
        key.add(each->function).add(each->level).add(each->frame_kib).add(each->kind);
    bool is_written;
    unsigned &label = labels->get_or_insert(key.result(), &is_written);
    if (is_written)
        return label;
    label = labels->elements();
    fprintf(asm_out_file,
            "\t.pushsection .rodata.selprof,\"a\",%%progbits\n\t.balign 8\n" STEPS_LABEL ":\n",
            label);
    for (const selprof_step *each = steps; each < steps + count; each++)
        fprintf(asm_out_file, "\t.quad %" PRIu64 "\n\t.short %u, %u, %u, %u\n", each->function,
                each->level, each->frame_kib, each->kind, each->is_last);
    fputs("\t.popsection\n", asm_out_file);
    return label;
}

unsigned offset_of_counter(const vec<uint64_t> &functions, bool is_batched)
{
    static id_map<unsigned> *offsets = new id_map<unsigned>;
    hasher key;
    for (uint64_t function : functions)
        key.add(function);
    bool has_offset;
    unsigned &offset = offsets->get_or_insert(key.add(is_batched).result(), &has_offset);
    if (!has_offset) {
        offset = counted.length() * sizeof(uint64_t);
        for (unsigned i = 0; i < functions.length(); i++) {
            counted.safe_push(functions[i] | (i ? SELPROF_SHARES_COUNTER : 0));
            if (is_batched && !i)
                counted.safe_push(SELPROF_BATCHED);
        }
    }
    return offset;
}

void write_object_label(FILE *out, const char *symbol, size_t size)
{
    fprintf(out, "\t.balign 8\n\t.weak %s\n\t.hidden %s\n\t.size %s, %zu\n%s:\n", symbol, symbol,
            symbol, size, symbol);
}

void write_counted()
{
    if (counted.is_empty())
        return;
    fputs("\t.pushsection " SELPROF_COUNTED_SECTION ",\"aw" RETAINED "\",%progbits\n"
          "\t.balign 8\n" COUNTED_LABEL ":\n",
          asm_out_file);
    for (uint64_t function : counted)
        fprintf(asm_out_file, "\t.quad %" PRIu64 "\n", function);
    fputs("\t.popsection\n", asm_out_file);
    if (flag_shlib)
        return;
    fputs("\t.pushsection .tbss." BIAS_SYMBOL ",\"awTG\",%nobits," BIAS_SYMBOL ",comdat\n",
          asm_out_file);
    write_object_label(asm_out_file, BIAS_SYMBOL, sizeof(uint64_t));
    fputs("\t.zero 8\n\t.popsection\n", asm_out_file);
}
