/* Putting statements in front of one that is there, with slow paths for the rare cases. They get no
 * location: GCC would write it around each asm, and does not quote the file's name. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_EMITTER_H
#define SELPROF_PLUGIN_EMIT_LINUX_EMITTER_H

#include "plugin/support/statements.h"

class emitter
{
  public:
    emitter(gimple *next, bool is_in_long_block) : next(next), is_in_long_block(is_in_long_block)
    {
    }

    void add(gimple_seq statements)
    {
        insert_before(next, statements);
    }

    /* `make_test` is given a label. Its statements end in an asm that may jump there, or in a
     * condition. If that jumps or holds, `slow_path` runs before the rest. */
    template <typename Maker> void add_slow_path(Maker make_test, gimple_seq slow_path)
    {
        basic_block slow_block = create_empty_bb(EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb);
        gimple_seq test = make_test(gimple_block_label(slow_block));
        gimple *branch = gimple_seq_last_stmt(test);
        add(test);
        link(branch, slow_block, slow_path);
    }

    /* A slow path costs compile time, and saves a taken branch only where code is run often. It
     * also splits the block, which in a long one makes GCC spill more than that branch costs. */
    bool deserves_slow_paths() const;

  private:
    void link(gimple *branch, basic_block slow_block, gimple_seq slow_path);

    gimple *next;
    bool is_in_long_block;
};

/* Whether the block has much arithmetic, before any probe has split it. */
bool is_long(basic_block block);

#endif
