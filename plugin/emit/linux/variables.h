/* What the probes of an open nest pass on to each other. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_VARIABLES_H
#define SELPROF_PLUGIN_EMIT_LINUX_VARIABLES_H

#include "plugin/emit/linux/emitter.h"

/* They are kept in registers. But where any probe of the function is called, they are kept in a
 * struct selprof_open_nest, and each other probe loads those that it needs. */
struct variables {
    tree context, caller, block;
    tree in_memory; /* or null */

    static variables make(bool is_in_memory);

    /* These do nothing for variables that are kept in registers. */
    void load(emitter &out, std::initializer_list<tree> needed) const;
    void store(emitter &out) const;

    tree address() const
    {
        return build_fold_addr_expr(in_memory);
    }

    /* Gives the address at this offset in the block, which must have been loaded. */
    tree in_block(gimple_seq *statements, unsigned offset) const;
};

#endif
