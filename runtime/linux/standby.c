/* Which standby probes a module starts with. */
#include "runtime/hosted/switches.h"
#include "runtime/linux/system.h"

void port_choose_switches(struct selprof_standby_module *module)
{
    port_lock();
    selprof_set_switches(module, module->starts, module->starts_end - module->starts);
    selprof_record_switches(module);
    port_unlock();
}
