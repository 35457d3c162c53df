#include "plugin/emit/linux/module.h"

#include "abi/catalog.h"
#include "plugin/emit/linux/machine.h"
#include "plugin/emit/linux/object.h"
#include "plugin/select/choice.h"
#include "plugin/support/assembly.h"

namespace
{

/* Each executable and library has its own. Weak, as a section with nothing in it is dropped. */
void write_bounds(FILE *out, const char *section)
{
    for (const char *end : {"start", "stop"})
        fprintf(out, "\t.weak __%s_%s\n\t.hidden __%s_%s\n\t.dc.a __%s_%s\n", end, section, end,
                section, end, section);
}

} // namespace

void write_module(FILE *out)
{
    fputs("\t.ifndef " MODULE_SYMBOL "\n"
          "\t.pushsection .data." MODULE_SYMBOL ",\"awG\",%progbits" IN_MODULE_GROUP,
          out);
    constexpr size_t BOUNDS = 4,
                     REST = sizeof(selprof_module) - offsetof(selprof_module, bias_tls_offset);
    write_object_label(out, MODULE_SYMBOL, BOUNDS * POINTER_SIZE_UNITS + REST);
    write_bounds(out, SELPROF_CATALOG_SECTION);
    write_bounds(out, SELPROF_COUNTED_SECTION);
    fprintf(out, "\t.zero %zu\n", REST);
    machine::write_module_constructor(out);
    fputs("\t.popsection\n\t.endif\n", out);
}

void write_standby_module(FILE *out)
{
    fputs("\t.ifndef " STANDBY_SYMBOL "\n"
          "\t.pushsection .data." STANDBY_SYMBOL ",\"awG\",%progbits" IN_STANDBY_GROUP,
          out);
    write_object_label(out, STANDBY_SYMBOL,
                       sizeof(selprof_standby_module) / sizeof(void *) * POINTER_SIZE_UNITS);
    for (const char *section :
         {SELPROF_CATALOG_SECTION, SELPROF_POINTS_SECTION, SELPROF_STARTS_SECTION})
        write_bounds(out, section);
    fputs("\t.dc.a " TRAMPOLINE_SYMBOL ", 1f, 0, 0\n1:", out);
    write_string(out, plugin_path());
    machine::write_standby_code(out);
    fputs("\t.popsection\n\t.endif\n", out);
}
