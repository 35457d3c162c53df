/* The struct selprof_module of an executable or library, and the constructor that loads it. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_MODULE_H
#define SELPROF_PLUGIN_EMIT_LINUX_MODULE_H

#include "plugin/support/gcc.h"

/* Every object has a copy, and the linker keeps one. */
void write_module(FILE *out);

/* The same for its struct selprof_standby_module. */
void write_standby_module(FILE *out);

#endif
