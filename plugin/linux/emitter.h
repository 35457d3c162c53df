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

    void add(gimple *statement)
    {
        gimple_stmt_iterator position = gsi_for_stmt(next);
        gsi_insert_before(&position, statement, GSI_SAME_STMT);
    }

    /* `make_test` is given a label; if its test jumps there, `detour` runs before the rest. */
    template <typename Maker> void add_detour(Maker make_test, gimple *detour)
    {
        basic_block aside = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
        gimple *test = make_test(gimple_block_label(aside));
        add(test);
        link(test, aside, detour);
    }

    /* A detour costs compile time, and saves a taken branch only where code is run often. */
    bool deserves_detours() const;

  private:
    void link(gimple *test, basic_block aside, gimple *detour);

    gimple *next;
};

#endif
