/* Hooks: the program's own functions that the rules name with `probes=` or `+counter=`. */
#ifndef SELPROF_PLUGIN_SELECT_HOOKS_H
#define SELPROF_PLUGIN_SELECT_HOOKS_H

#include "plugin/support/gcc.h"

bool is_hook(tree decl);

/* For each function that the front end declares or defines. */
void note_hook(tree decl);

/* The file's own definition or declaration, or else one of an external C function. Null after
 * an error, if the file's cannot be called with none or all of that many pointers. */
tree find_hook(const char *name, unsigned pointers);

/* The same for a counter, whose address may then be taken. */
tree find_counter(const char *name);

bool takes_arguments(tree hook);

#endif
