/* The names of the runtime's symbols, for C and for assembly. */
#ifndef SELPROF_ABI_SYMBOL_H
#define SELPROF_ABI_SYMBOL_H

/* The contract's version is part of each symbol's name, so a mismatch does not link. Raise it
 * with any change to probe.h or called.h. */
#define SELPROF_SYMBOL(name) selprof_##name##_v2
#define SELPROF_PRESERVING(symbol) symbol##_preserving
#define SELPROF_QUOTE(text) #text
#define SELPROF_EXPAND_AND_QUOTE(text) SELPROF_QUOTE(text)
#define SELPROF_SYMBOL_NAME(name) SELPROF_EXPAND_AND_QUOTE(SELPROF_SYMBOL(name))

#endif
