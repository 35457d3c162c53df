/* The parts of a function's name, as the demangler prints it. */
#ifndef SELPROF_SELECTION_NAMES_NAME_H
#define SELPROF_SELECTION_NAMES_NAME_H

/* The qualified name, without return type, parameter list and qualifiers: "ns::max<int>" of
 * "int ns::max<int>(int, int)". The caller frees it with free(). */
char *name_qualified(const char *name);

#endif
