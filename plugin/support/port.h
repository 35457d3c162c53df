/* What depends on the system that the program runs on. A port is a folder that defines these. */
#ifndef SELPROF_PLUGIN_SUPPORT_PORT_H
#define SELPROF_PLUGIN_SUPPORT_PORT_H

#include "plugin/support/gcc.h"

#include "selection/selection.h"

/* The section flag SHF_GNU_RETAIN, which keeps a section from --gc-sections. Its letter, R, is
 * unknown before binutils 2.36, but every assembler takes the number. */
#define RETAINED "2097152"

namespace port
{

/* The mode in which the rule's functions run. Ends the compilation if the runtime lacks what the
 * rule asks for. */
selection_mode mode_of(const selection_rule &rule);

/* Whether the runtime learns of a longjmp that lands in an object without probes. */
bool sees_jumps();

/* Whether a site can be counted under its caller without being timed. */
bool has_brief_sites();

bool has_thread_locals();

void start_unit();

/* The kinds of probe that a unit has. */
struct needs {
    bool compiled_in, standby;
};

/* The unit has probes that need the runtime. `out` goes into the object with the catalog. */
void attach_runtime(FILE *out, needs kinds);
/* Defines the flag that switches a standby function, if the port needs one; and says whether it
 * did. */
bool define_switch(FILE *out, uint64_t function, unsigned mode);
/* Replace the function's placeholders, and call rewind_at_landings(). */
void expand(function *body, vec<gimple *> &placeholders);
void finish_unit();

/* Note in `saved` the calls now open; and end the calls entered since. */
tree checkpoint_type();
gimple *checkpoint(tree saved);
gimple *rewind_to(tree saved);

} // namespace port

#endif
