#include "plugin/support/port.h"

#include "plugin/emit/linux/machine.h"
#include "plugin/emit/linux/module.h"
#include "plugin/emit/linux/object.h"
#include "plugin/emit/linux/personality.h"
#include "plugin/emit/linux/probes.h"

namespace
{
bool has_probes;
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

void attach_runtime(FILE *out)
{
    machine::prepare_unit();
    write_module(out);
}

void expand(function *body, vec<gimple *> &placeholders)
{
    has_probes = true;
    emit_probes(body, placeholders);
}

void finish_unit()
{
    if (!has_probes)
        return;
    write_module(asm_out_file);
    write_counted();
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
