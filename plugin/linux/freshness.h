/* Which of the probes' variables can be trusted where. Any call may come back on another thread,
 * by a switch of stacks that the runtime did not see; counting in the old thread's counters
 * would then lose counts. */
#ifndef SELPROF_PLUGIN_LINUX_FRESHNESS_H
#define SELPROF_PLUGIN_LINUX_FRESHNESS_H

#include "plugin/sites.h"

enum freshness : unsigned char {
    OWNER_CHECKED = 1, /* the open nest's `stack` is the running one */
    COUNTERS_LOADED = 2,
    ALL_FRESH = 3
};

/* Gives what holds just before each placeholder, by its uid. Needs the sites' final flags. */
void find_freshness(function *body, vec<unsigned char> &before);

/* Add placeholders in front of loops that would otherwise load or check in each round. */
void refresh_before_loops(function *body);

#endif
