/* The pass after inlining. It follows the flow of control through the markers to learn which call
 * lies within which, makes the sites, and replaces each marker with a placeholder. */
#ifndef SELPROF_PLUGIN_LOWER_NEST_H
#define SELPROF_PLUGIN_LOWER_NEST_H

#include "plugin/support/gcc.h"

unsigned find_nests(function *body);

#endif
