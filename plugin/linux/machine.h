/* The probes' instructions. One file for each architecture defines these. */
#ifndef SELPROF_PLUGIN_LINUX_MACHINE_H
#define SELPROF_PLUGIN_LINUX_MACHINE_H

#include "plugin/gcc.h"

namespace machine
{

/* Ends the compilation if the runtime cannot serve this target. */
void check_target();

/* Probes in the current function will make calls that GCC does not see. */
void prepare_function();

/* The variables of one nest. `stack` points at the word `current`. */
struct variables {
    tree stack, caller, block;
};

/* Those with a `slow` label may jump to it. A place is in bytes from the block's start. */
gimple *look_up_block(const variables &in, uint64_t key);
gimple *check_key(const variables &in, uint64_t key, tree slow);
gimple *find_block(const variables &in, unsigned nest_label);
gimple *load_running_stack(tree stack);
gimple *check_owner(const variables &in, tree running, tree slow);
gimple *adopt_block(const variables &in);
gimple *make_current(const variables &in, unsigned place);
gimple *make_caller_current(const variables &in);
gimple *count_entry(const variables &in, unsigned place, tree slow);
gimple *count_exit(const variables &in, unsigned place, tree slow);
/* The same with the call of `start` or `stop` in line, where it is jumped over. */
gimple *count_entry_in_line(const variables &in, unsigned place);
gimple *count_exit_in_line(const variables &in, unsigned place);
gimple *call_preserving(const char *symbol, const variables &in, unsigned place);
gimple *call_plainly(const char *symbol, const variables &in, unsigned place);

/* `counters` is the unit's counted section, plus the thread's distance. */
gimple *load_counters(tree counters);
gimple *check_counters(tree counters, tree slow);
gimple *find_counters(tree counters);
gimple *add_one(tree base, int place);

gimple *checkpoint(tree mark);
gimple *rewind_to(tree mark);

/* Code outside any function. */
void write_module_constructor(FILE *out);
void write_personality(FILE *out, uint64_t host);

} // namespace machine

#endif
