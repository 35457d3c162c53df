/* Names spelt from GCC's trees, for what a function's symbol does not tell. */
#ifndef SELPROF_PLUGIN_SELECT_SOURCE_NAME_H
#define SELPROF_PLUGIN_SELECT_SOURCE_NAME_H

#include "plugin/support/gcc.h"

/* The function's identifier, without GCC's prefix for a builtin. */
const char *identifier_of(tree decl);

bool is_structor(tree decl);

/* A C++ function's name in the demangler's style. Lists of template arguments and parameters are
 * elided with an ellipsis, innermost first, until it has at most `limit` bytes or none is left.
 * The caller frees it. */
char *source_name(tree decl, size_t limit);

/* The namespaces and classes around a C++ function, as "a::b"; empty at global scope. */
char *source_scope(tree decl, size_t limit);

#endif
