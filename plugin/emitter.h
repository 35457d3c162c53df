/* Putting statements in front of one that is there, with detours for the rare cases. */
#ifndef SELPROF_PLUGIN_EMITTER_H
#define SELPROF_PLUGIN_EMITTER_H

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
        gimple_set_location(statement, gimple_location(next));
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

  private:
    void link(gimple *test, basic_block aside, gimple *detour);

    gimple *next;
};

#endif
