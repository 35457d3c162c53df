/* Finding out what is left of each site after optimisation. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_BRIEF_H
#define SELPROF_PLUGIN_EMIT_LINUX_BRIEF_H

#include "plugin/lower/placeholders.h"

/* Sets the sites' `is_live`, `entries` and SELPROF_SITE_BRIEF. */
void find_brief_sites(const vec<gimple *> &placeholders);

#endif
