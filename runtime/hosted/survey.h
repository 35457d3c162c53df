/* A survey clocks every standby function, and switches off those that would cost more than a
 * budget. Those that are left then have true times.
 *
 * A function is *new* for its first hundred calls or so. Those find the runtime's records missing
 * or cold, and come before the budget can act. So their probes count as setup, and are in no time.
 */
#ifndef SELPROF_RUNTIME_HOSTED_SURVEY_H
#define SELPROF_RUNTIME_HOSTED_SURVEY_H

#include "runtime/hosted/points.h"

enum { CALLS_PER_SURVEY = 32 };

#pragma GCC visibility push(hidden)

/* In thousandths of the processor time. */
extern uint32_t selprof_survey_budget;

/* The function has had its first call, or CALLS_PER_SURVEY more. Gives whether it is too hot. */
bool selprof_is_too_hot(struct standby_function *function);

#pragma GCC visibility pop

#endif
