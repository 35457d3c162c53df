/* Switching standby probes on and off. abi/standby.h describes them. */
#ifndef SELPROF_RUNTIME_HOSTED_SWITCHES_H
#define SELPROF_RUNTIME_HOSTED_SWITCHES_H

#include "runtime/hosted/points.h"

#pragma GCC visibility push(hidden)

/* These need the lock, but no thread-local storage, and do not open the profile. */

/* The loaded module after this one, or the first after NULL; NULL at the end. */
struct selprof_standby_module *
selprof_next_standby_module(const struct selprof_standby_module *module);

/* Switch the listed functions as they say, and all others off. The list may be in any order, and
 * may have functions of other modules. Both give 0, or the errno for which the code cannot be
 * patched. */
int selprof_set_switches(struct selprof_standby_module *module,
                         const struct selprof_switch *switches, size_t count);

/* Switch all on, and from then on those off that would take the run over a budget, in thousandths
 * of its processor time. */
int selprof_start_survey(struct selprof_standby_module *module, uint32_t budget);

/* In a survey: switch one off. Its points stay awake until they are next patched. */
void selprof_switch_off_as_too_hot(struct standby *standby, struct standby_function *function);

/* With the lock held, on a thread of the program: put the module into the profile if any of its
 * functions is on. Otherwise its first probe does that. */
void selprof_record_switches(struct selprof_standby_module *module);
/* The same, even if none is on. */
void selprof_record_standby_module(struct selprof_standby_module *module);

/* The port's, without the lock. The module has just been loaded, and all its probes sleep. */
void port_choose_switches(struct selprof_standby_module *module);

#pragma GCC visibility pop

#endif
