/* Which of the probes' variables can be trusted where. Any call may come back on another thread,
 * by a switch of stacks that the runtime did not see; counting in the old thread's counters
 * would then lose counts. */
#ifndef SELPROF_PLUGIN_EMIT_LINUX_AVAILABILITY_H
#define SELPROF_PLUGIN_EMIT_LINUX_AVAILABILITY_H

#include "plugin/lower/placeholders.h"

enum available_values : unsigned char {
    OWNER_CHECKED = 1, /* the open nest's `context` is the running one */
    COUNTERS_LOADED = 2,
    ALL_AVAILABLE = 3
};

/* Gives what holds just before each placeholder, by its uid. Needs the sites' final flags. */
void find_availability(function *body, vec<unsigned char> &before);

/* Add placeholders in front of loops that would otherwise load or check in each round. */
void load_before_loops(function *body);

#endif
