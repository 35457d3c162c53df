/* Declaring the runtime's functions, for probes that call them in the ordinary way. */
#ifndef SELPROF_PLUGIN_ENTRY_POINT_H
#define SELPROF_PLUGIN_ENTRY_POINT_H

#include "plugin/gcc.h"

/* The declaration lasts as long as the compilation. */
tree declare_entry_point(const char *symbol, tree type);

#endif
