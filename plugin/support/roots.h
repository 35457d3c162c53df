/* Keeping trees that only the plugin refers to from GCC's garbage collector. */
#ifndef SELPROF_PLUGIN_SUPPORT_ROOTS_H
#define SELPROF_PLUGIN_SUPPORT_ROOTS_H

#include "plugin/support/gcc.h"

void register_roots(const char *plugin_name);

/* Gives its argument, which now lasts as long as the compilation. */
tree keep_alive(tree kept);

#endif
