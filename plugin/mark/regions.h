/* OpenMP's and OpenACC's regions, tasks and barriers in a selected function. GCC moves the body of
 * each region or task into a function of its own, which gets its callers as abi/parallel.h says. */
#ifndef SELPROF_PLUGIN_MARK_REGIONS_H
#define SELPROF_PLUGIN_MARK_REGIONS_H

#include "plugin/support/gcc.h"

/* A pass, before GCC lays out what each body is given: that gets a field for the caller. */
unsigned prepare_regions(function *body);

/* A pass, once the bodies have been moved. It also marks the loops, here and in those bodies. */
unsigned mark_regions_and_loops(function *body);

#endif
