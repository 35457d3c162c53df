/* The probes as one machine has them. In machines/, inline.cc makes them of an architecture's
 * instructions, and portable.cc of ordinary calls. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_MACHINE_H
#define SELPROF_PLUGIN_EMIT_LINUX_MACHINE_H

#include "plugin/emit/linux/emitter.h"
#include "plugin/emit/linux/layout.h"

namespace machine
{

/* The unit needs the runtime. Ends the compilation if that cannot serve this target. */
void prepare_unit();

/* The current function is about to get probes. */
void prepare_function();

/* What the probes of one nest pass on to each other. Every machine uses `block`. */
struct variables {
    tree context, caller, block;
};
variables make_variables();

/* An `index` is a site's. An offset is in bytes from the block's start. */
void enter_nest(emitter &out, const variables &in, int index, const nest &own);
/* The first half of that: no call is entered. */
void find_block(emitter &out, const variables &in, const nest &own);
void check_owner(emitter &out, const variables &in);
void enter(emitter &out, const variables &in, int index);
void count_brief(emitter &out, const variables &in, unsigned offset, tree amount);
/* Unless it `goes_back`, the next probe will set the current node. */
void leave(emitter &out, const variables &in, int index, bool is_unwound, bool goes_back);
void make_current(emitter &out, const variables &in, int index);
/* Sets `answer` to whether a tail call from the site is to give up its frame. */
void ask_to_jump(emitter &out, const variables &in, int index, tree kept_return, tree answer);

/* For `count` sites. The offset is in the unit's counted section. */
void load_counters(emitter &out, tree counters);
void count(emitter &out, tree counters, unsigned offset, tree amount);

gimple *checkpoint(tree saved);
gimple *rewind_to(tree saved);

/* Code outside any function: what loads the module, and a function at PERSONALITY_LABEL. */
void write_module_constructor(FILE *out);
void write_personality(uint64_t physical_function);

} // namespace machine

#endif
