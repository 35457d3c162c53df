/* Keeping a call's work between its probes. Side effects and loops stay there by themselves;
 * arithmetic, and calls of const and pure functions, are free to move. */
#ifndef SELPROF_PLUGIN_LOWER_PIN_H
#define SELPROF_PLUGIN_LOWER_PIN_H

#include "plugin/support/gcc.h"

/* Needs each statement's site, plus one, in its uid. */
void pin_work(function *body);

/* A pass: keep calls of const and pure functions after the start probe of a rule with `probes=`. */
unsigned pin_work_between_hooks(function *body);

#endif
