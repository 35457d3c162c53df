/* Hiding markers from those of GCC's passes that would take them for calls of the program.
 *
 * The pass for -fprofile-use and -fprofile-generate ends a block at each call, so a plain build's
 * training data would not fit. The pass for -fgnu-tm cannot cope with them at all. */
#ifndef SELPROF_PLUGIN_MARK_DISGUISE_H
#define SELPROF_PLUGIN_MARK_DISGUISE_H

#include "plugin/support/gcc.h"

/* Just before any pass runs, in a unit that has markers. */
void disguise_markers_for(const opt_pass *pass);

#endif
