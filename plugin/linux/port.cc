#include "plugin/port.h"

#include "plugin/linux/machine.h"
#include "plugin/linux/object.h"
#include "plugin/linux/personality.h"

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

void start_unit()
{
    install_personality_hook();
}

void attach_runtime(FILE *out)
{
    machine::prepare_unit();
    write_module(out);
}

void finish_unit()
{
    finish_output();
}

tree mark_type()
{
    return uint64_type_node;
}

gimple *checkpoint(tree mark)
{
    return machine::checkpoint(mark);
}

gimple *rewind_to(tree mark)
{
    return machine::rewind_to(mark);
}

} // namespace port
