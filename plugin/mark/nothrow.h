/* Recursive functions that throw nothing.
 *
 * A marker's handler passes an exception on, and GCC takes that for a throw until it has found that
 * no callee throws. In a recursion it never finds that. The function would then keep handlers that
 * the plain build does not have, and its calls could not be merged or hoisted. */
#ifndef SELPROF_PLUGIN_MARK_NOTHROW_H
#define SELPROF_PLUGIN_MARK_NOTHROW_H

/* Once the whole call graph is known: tells GCC of each function beneath which no exception can
 * start. */
void find_nothrow_functions();

#endif
