/* The instructions of probes in line. One file for each architecture defines these. They are
 * assembly so that a signal cannot divide an update, and so that a call to the runtime costs the
 * function no registers. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_MACHINES_INSTRUCTIONS_H
#define SELPROF_PLUGIN_EMIT_LINUX_MACHINES_INSTRUCTIONS_H

#include "abi/profile.h"
#include "plugin/emit/linux/machine.h"

#define AT(type, field) static_cast<unsigned>(offsetof(type, field))

namespace instructions
{

/* Those with a `slow` label are tests, as emitter::add_slow_path wants them. */
gimple_seq look_up_block(const variables &in, uint64_t key);
gimple_seq check_key(const variables &in, uint64_t key, tree slow);
gimple_seq find_block(const variables &in, unsigned nest_label);
gimple_seq load_running_context(tree context);
gimple_seq check_owner(const variables &in, tree running, tree slow);
/* A block that is new here has the running context's current node as its caller. */
gimple_seq adopt_block(const variables &in);
gimple_seq check_anchor(const variables &in, tree slow);
gimple_seq make_current(const variables &in, unsigned offset);
gimple_seq count_entry(const variables &in, unsigned offset, tree slow);
gimple_seq count_exit(const variables &in, unsigned offset, tree slow);
/* The same with the call of `start` or `stop` in line, where it is jumped over. */
gimple_seq count_entry_in_line(const variables &in, unsigned offset);
gimple_seq count_exit_in_line(const variables &in, unsigned offset);
gimple_seq call_preserving(const char *symbol, const variables &in, unsigned offset);
gimple_seq call_plainly(const char *symbol, const variables &in, unsigned offset);

/* `counters` is the unit's counted section, plus the thread's bias. */
gimple_seq load_counters(tree counters);
gimple_seq check_counters(tree counters, tree slow);
gimple_seq find_counters(tree counters);
gimple_seq add(tree base, int offset, tree amount);

/* The bodies of functions that go on to the runtime. */
void write_call_with_module(FILE *out, const char *symbol, const char *module);
void write_trampoline(FILE *out);
void write_personality(FILE *out, uint64_t physical_function);

} // namespace instructions

#endif
