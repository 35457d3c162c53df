#ifndef SELPROF_PLUGIN_EMIT_LINUX_FRAME_SIZE_H
#define SELPROF_PLUGIN_EMIT_LINUX_FRAME_SIZE_H

#include "plugin/support/gcc.h"

/* A nest's `frame_kib`, by which the runtime tells a large frame from another fiber's stack. */
uint16_t estimate_frame_kib(function *body);

#endif
