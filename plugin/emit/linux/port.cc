#include "plugin/support/port.h"

#include "plugin/emit/linux/machine.h"
#include "plugin/emit/linux/module.h"
#include "plugin/emit/linux/object.h"
#include "plugin/emit/linux/personality.h"
#include "plugin/emit/linux/probes.h"

namespace
{
port::needs emitted;
} // namespace

namespace port
{

selection_mode mode_of(const selection_rule &rule)
{
    return rule.mode;
}

bool sees_jumps()
{
    return true;
}

bool has_brief_sites()
{
    return true;
}

bool has_thread_locals()
{
    return true;
}

void start_unit()
{
    install_personality_hook();
}

bool define_switch(FILE *, uint64_t, unsigned)
{
    return false;
}

void attach_runtime(FILE *out, needs kinds)
{
    machine::prepare_unit(kinds);
    if (kinds.compiled_in)
        write_module(out);
    if (kinds.standby)
        write_standby_module(out);
}

void expand(function *body, vec<gimple *> &placeholders)
{
    needs kinds = emit_probes(body, placeholders);
    emitted = {emitted.compiled_in || kinds.compiled_in, emitted.standby || kinds.standby};
}

void finish_unit()
{
    if (emitted.standby)
        write_standby_module(asm_out_file);
    if (emitted.compiled_in) {
        write_module(asm_out_file);
        write_counted();
    }
}

tree checkpoint_type()
{
    return uint64_type_node;
}

gimple *checkpoint(tree saved)
{
    return machine::checkpoint(saved);
}

gimple *rewind_to(tree saved)
{
    return machine::rewind_to(saved);
}

} // namespace port
