/* Linker symbols: the marks that tools add to them, and the variants of C++ constructors. */
#ifndef SELPROF_SELECTION_NAMES_SYMBOL_H
#define SELPROF_SELECTION_NAMES_SYMBOL_H

#include "selection/base/text.h"

static inline bool symbol_is_mangled(const char *symbol)
{
    return symbol[0] == '_' && symbol[1] == 'Z';
}

/* Whether this place in a mangled symbol may hold the digit that tells the variants of a
 * constructor or destructor apart. */
static inline bool symbol_may_vary_at(const char *place)
{
    return is_digit(*place) && (place[-1] == 'C' || place[-1] == 'D' || place[-1] == 'I');
}

/* Whether the text is what GCC appends to the symbol of a clone, as ".isra.0" is. */
bool symbol_is_clone_suffix(const char *text);

/* A function's symbol without such a suffix, and without GCC's mark on an asm label. */
struct slice symbol_stem(const char *symbol);

/* The identifier that follows its length at `digits`; empty if the symbol ends too soon. */
struct slice symbol_identifier_at(const char *digits);

/* Whether `wanted` is `stem`, or another variant of the constructor or destructor `name`. */
bool symbol_is_variant(const char *wanted, struct slice stem, const char *name);

#endif
