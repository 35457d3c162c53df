/* Small steps on GIMPLE statements that several passes take. */
#ifndef SELPROF_PLUGIN_SUPPORT_STATEMENTS_H
#define SELPROF_PLUGIN_SUPPORT_STATEMENTS_H

#include "plugin/support/gcc.h"

/* Take out a statement that may have a virtual definition. The iterator moves to the next one. */
inline void remove_statement(gimple_stmt_iterator *position)
{
    gimple *statement = gsi_stmt(*position);
    unlink_stmt_vdef(statement);
    gsi_remove(position, true);
    release_defs(statement);
}

/* A call that is still one in the machine code, as far as can be told. */
inline bool is_real_call(const gimple *statement)
{
    return is_gimple_call(statement) && !gimple_call_internal_p(statement) &&
           !is_inexpensive_builtin(gimple_call_fndecl(statement));
}

#endif
