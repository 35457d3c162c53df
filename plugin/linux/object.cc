#include "plugin/linux/object.h"

#include "abi/catalog.h"
#include "plugin/hash.h"
#include "plugin/linux/machine.h"

namespace
{

bool has_probes;
vec<uint64_t> counted;

/* Each executable and library has its own. Weak, as a section with nothing in it is dropped. */
void write_bounds(FILE *out, const char *section)
{
    for (const char *end : {"start", "stop"})
        fprintf(out, "\t.weak __%s_%s\n\t.hidden __%s_%s\n\t.dc.a __%s_%s\n", end, section, end,
                section, end, section);
}

void write_object_label(FILE *out, const char *symbol, size_t size)
{
    fprintf(out, "\t.balign 8\n\t.weak %s\n\t.hidden %s\n\t.size %s, %zu\n%s:\n", symbol, symbol,
            symbol, size, symbol);
}

void write_counted()
{
    fputs("\t.pushsection " SELPROF_COUNTED_SECTION ",\"awR\",%progbits\n"
          "\t.balign 8\n" COUNTED_LABEL ":\n",
          asm_out_file);
    for (uint64_t function : counted)
        fprintf(asm_out_file, "\t.quad %" PRIu64 "\n", function);
    fputs("\t.popsection\n", asm_out_file);
    if (flag_shlib)
        return;
    fputs("\t.pushsection .tbss." DISTANCE_SYMBOL ",\"awTG\",%nobits," DISTANCE_SYMBOL ",comdat\n",
          asm_out_file);
    write_object_label(asm_out_file, DISTANCE_SYMBOL, sizeof(uint64_t));
    fputs("\t.zero 8\n\t.popsection\n", asm_out_file);
}

} // namespace

/* A struct selprof_module, and a constructor that runs before the program's own. */
void write_module(FILE *out)
{
    fputs("\t.ifndef " MODULE_SYMBOL "\n"
          "\t.pushsection .data." MODULE_SYMBOL ",\"awG\",%progbits" IN_MODULE_GROUP,
          out);
    constexpr size_t BOUNDS = 4,
                     REST = sizeof(selprof_module) - offsetof(selprof_module, distance_place);
    write_object_label(out, MODULE_SYMBOL, BOUNDS * POINTER_SIZE_UNITS + REST);
    write_bounds(out, SELPROF_CATALOG_SECTION);
    write_bounds(out, SELPROF_COUNTED_SECTION);
    fprintf(out, "\t.zero %zu\n", REST);
    machine::write_module_constructor(out);
    fputs("\t.popsection\n\t.endif\n", out);
}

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
            "\t.quad %" PRIu64 "\n\t.long %u, %u\n\t.quad %" PRIu64 "\n",
            label, nest.key, nest.block_size, nest.site_count, nest.host);
    for (const selprof_site *each = nest_sites; each < nest_sites + nest.site_count; each++)
        fprintf(asm_out_file, "\t.quad %" PRIu64 "\n\t.long %u\n\t.short %u, %u\n", each->function,
                each->place, each->parent, each->flags);
    fputs("\t.popsection\n", asm_out_file);
    return label;
}

unsigned place_of_counter(const vec<uint64_t> &functions)
{
    static id_map<unsigned> *places = new id_map<unsigned>;
    hasher key;
    for (uint64_t function : functions)
        key.add(function);
    bool has_place;
    unsigned &place = places->get_or_insert(key.result(), &has_place);
    if (!has_place) {
        place = counted.length() * sizeof(uint64_t);
        for (unsigned i = 0; i < functions.length(); i++)
            counted.safe_push(functions[i] | (i ? SELPROF_SHARES_COUNTER : 0));
    }
    return place;
}

void note_probes()
{
    has_probes = true;
}

void finish_output()
{
    if (!has_probes)
        return;
    write_module(asm_out_file);
    if (!counted.is_empty())
        write_counted();
}
