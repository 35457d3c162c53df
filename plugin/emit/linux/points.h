/* Making the placeholders of standby sites into the patch points of abi/standby.h. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_POINTS_H
#define SELPROF_PLUGIN_EMIT_LINUX_POINTS_H

#include "plugin/lower/placeholders.h"

/* Removes those placeholders from the function, and gives whether there were any. */
bool emit_patch_points(const vec<gimple *> &placeholders, uint64_t physical_function);

#endif
