/* Keeping a call's work between its probes. Side effects and loops stay there by themselves;
 * arithmetic, and calls of const and pure functions, are free to move. */
#ifndef SELPROF_PLUGIN_PIN_H
#define SELPROF_PLUGIN_PIN_H

#include "plugin/sites.h"

/* Needs each statement's site, plus one, in its uid. */
void pin_work(function *body);

/* After pin_work. */
bool must_order_memory(const site &each);

/* An empty statement that needs a value. */
bool is_pin(const gimple *statement);
bool pins_needed_value(const gimple *pin);

#endif
