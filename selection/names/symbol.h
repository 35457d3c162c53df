/* Linker symbols: the suffixes that tools add to them, and the variants of C++ constructors. */
#ifndef SELPROF_SELECTION_NAMES_SYMBOL_H
#define SELPROF_SELECTION_NAMES_SYMBOL_H

#include "selection/base/text.h"

#ifdef __cplusplus
extern "C" {
#endif

/* gfortran's symbol for a procedure of a module is __module_MOD_procedure, and for one that is
 * private to a submodule __module.submodule_MOD_procedure. */
#define SYMBOL_MODULE_INFIX "_MOD_"

static inline bool symbol_is_fortran(const char *symbol)
{
    return starts_with(symbol, "__") && strstr(symbol + strlen("__"), SYMBOL_MODULE_INFIX);
}

static inline bool symbol_is_mangled(const char *symbol)
{
    return symbol[0] == '_' && symbol[1] == 'Z';
}

/* Whether this position in a mangled symbol may hold the digit that tells the variants of a
 * constructor or destructor apart. */
static inline bool symbol_may_vary_at(const char *position)
{
    return is_digit(*position) &&
           (position[-1] == 'C' || position[-1] == 'D' || position[-1] == 'I');
}

/* Whether the text is what GCC appends to the symbol of a clone, as ".isra.0" is. */
bool symbol_is_clone_suffix(const char *text);

/* A function's symbol without any such suffix or version, and without the star that GCC puts before
 * an asm label. */
struct slice symbol_without_suffix(const char *symbol);

/* Whether `wanted` is `symbol`, or another variant of the constructor or destructor `name`. */
bool symbol_is_variant(const char *wanted, struct slice symbol, const char *name);

#ifdef __cplusplus
}
#endif

#endif
