/* Putting statements in front of one that is there, with detours for the rare cases. They get no
 * location: GCC would write it around each asm, and does not quote the file's name. */
#ifndef SELPROF_PLUGIN_LINUX_EMITTER_H
#define SELPROF_PLUGIN_LINUX_EMITTER_H

#include "plugin/gcc.h"

class emitter
{
  public:
    explicit emitter(gimple *next) : next(next)
    {
    }

    void add(gimple_seq statements)
    {
        gimple_stmt_iterator position = gsi_for_stmt(next);
        gsi_insert_seq_before(&position, statements, GSI_SAME_STMT);
    }

    /* `make_test` is given a label. Its statements end in an asm that may jump there, or in a
     * condition. If that jumps or holds, `detour` runs before the rest. */
    template <typename Maker> void add_detour(Maker make_test, gimple_seq detour)
    {
        basic_block aside = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
        gimple_seq test = make_test(gimple_block_label(aside));
        gimple *branch = gimple_seq_last_stmt(test);
        add(test);
        link(branch, aside, detour);
    }

    /* A detour costs compile time, and saves a taken branch only where code is run often. */
    bool deserves_detours() const;

  private:
    void link(gimple *branch, basic_block aside, gimple_seq detour);

    gimple *next;
};

#endif
