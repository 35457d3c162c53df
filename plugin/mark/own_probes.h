/* The option `probes=`: ordinary calls of the program's hooks, which need no runtime. */
#ifndef SELPROF_PLUGIN_MARK_OWN_PROBES_H
#define SELPROF_PLUGIN_MARK_OWN_PROBES_H

#include "plugin/select/choice.h"

void add_own_probes(function *body, const choice &chosen);

#endif
