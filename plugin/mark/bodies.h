/* The first pass: markers go into each selected function. It comes before any inlining, so that
 * counts are those of the source. */
#ifndef SELPROF_PLUGIN_MARK_BODIES_H
#define SELPROF_PLUGIN_MARK_BODIES_H

#include "plugin/support/gcc.h"

unsigned mark_function(function *body);

/* Once all functions are marked: note those in which a jump can land. */
void mark_jump_targets();

#endif
