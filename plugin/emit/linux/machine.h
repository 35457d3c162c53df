/* The probes as one machine has them. In machines/, inline.cc makes them of an architecture's
 * instructions, and portable.cc of ordinary calls. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_MACHINE_H
#define SELPROF_PLUGIN_EMIT_LINUX_MACHINE_H

#include "plugin/emit/linux/layout.h"
#include "plugin/emit/linux/variables.h"
#include "plugin/support/port.h"

/* The probes of a nest that branch, and so may be either in line or called. An `index` is a site's.
 */
struct nest_probes {
    /* The first half of enter_nest: no call is entered. */
    void (*find_block)(emitter &out, const variables &in, const nest &own);
    void (*enter_nest)(emitter &out, const variables &in, int index, const nest &own);
    void (*check_owner)(emitter &out, const variables &in);
    void (*enter)(emitter &out, const variables &in, int index, bool checks_owner);
    /* Unless it `goes_back`, the current node stays, for the next probe to set or for a tail call.
     */
    void (*leave)(emitter &out, const variables &in, int index, bool is_unwound, bool goes_back);
};

namespace machine
{

/* The unit needs the runtime. Ends the compilation if that cannot serve this target. */
void prepare_unit(port::needs kinds);

/* The current function is about to get probes. */
void prepare_function();

/* Null if the machine has none. */
extern const nest_probes *const inline_probes;

/* Calls an entry point of abi/called.h, with the open nest as its first argument. */
gimple *call_probe(const char *symbol, const variables &in, const nest &own);
gimple *call_probe(const char *symbol, const variables &in,
                   std::initializer_list<unsigned> offsets);

/* An offset is in bytes from the block's start. */
void count_brief(emitter &out, const variables &in, unsigned offset, tree amount);
/* Runs `question` unless the block's root is an anchor, where no tail call gives up its frame. */
void ask_unless_anchor(emitter &out, const variables &in, gimple_seq question);

/* For `count` sites. The offset is in the unit's counted section. */
void load_counters(emitter &out, tree counters, bool is_called);
void count(emitter &out, tree counters, unsigned offset, tree amount);

/* A struct selprof_point, with what its instruction takes and gives. */
struct patch_point {
    unsigned steps_label;
    uint32_t physical_function;
    const char *kept_return; /* this and the rest may be null */
    tree argument, jumps;

    /* The text of an asm statement that writes the record, for the instruction or flag at this
     * label. It lasts until the next call. */
    const char *record_at(const char *label) const;
};
void add_patch_point(emitter &out, const patch_point &point);

gimple *checkpoint(tree saved);
gimple *rewind_to(tree saved);

/* Code outside any function: what loads the modules, and a function at PERSONALITY_LABEL. The
 * second also defines TRAMPOLINE_SYMBOL. */
void write_module_constructor(FILE *out);
void write_standby_code(FILE *out);
void write_personality(uint64_t physical_function);

} // namespace machine

#endif
