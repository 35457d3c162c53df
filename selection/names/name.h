/* Functions' names, for the plugin, the matcher and the command alike.
 *
 *     int ns::Vec<int>::at(long) const     the name: as the demangler prints it
 *         ns::Vec<int>::at                 its qualified name
 *         ns::Vec<int>                     its scope
 *                       at                 its base name
 *         ns::Vec::at                      its short name
 *
 * A Fortran name is module::procedure::internal, and a C name is its own base name. The caller
 * frees every `char *` with free(). */
#ifndef SELPROF_SELECTION_NAMES_NAME_H
#define SELPROF_SELECTION_NAMES_NAME_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What c++filt prints for a C++ symbol. NULL if the symbol is not one, if the demangler does not
 * know its syntax, or if the name is longer than `limit`. A short symbol can stand for a name of
 * gigabytes, so the time taken follows `limit`, not the name. */
char *name_of_cxx_symbol(const char *symbol, size_t limit);

/* "module::procedure" for gfortran's __module_MOD_procedure, or for a glob on such symbols. A
 * submodule is left out. NULL if the text has no "_MOD_". */
char *name_of_fortran_symbol(const char *symbol);

char *name_qualified(const char *name);
char *name_scope(const char *name); /* empty at global scope */
char *name_base(const char *name);

/* The qualified name without template arguments and ABI tags: what a person would call it. */
char *name_short(const char *name);

/* The name without its return type, moved into `scope`. */
char *name_within(const char *scope, const char *name);

/* Fits a name in UTF-8 into `width` columns, as `width_of` counts them. What is dropped becomes
 * `*` or is optional in a rule, so the result still selects the function. */
char *name_fitted(const char *name, unsigned width, unsigned (*width_of)(const char *text));

#ifdef __cplusplus
}
#endif

#endif
