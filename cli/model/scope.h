/* The part of a run that a model is of: --under and --thread. */
#ifndef SELPROF_CLI_MODEL_SCOPE_H
#define SELPROF_CLI_MODEL_SCOPE_H

#include "cli/model/model.h"
#include "cli/model/outcome.h"

/* Whether any of the thread's records are in the model's scope. */
bool scope_has_thread(struct model *model, const struct profile_thread *thread);

/* Whether each node of the stack is in the model's scope. The caller frees the array. */
bool *scope_find_nodes(struct model *model, const struct profile_stack *stack);

/* A call that re-enters a function has no total. Where the outer call lies outside the scope, this
 * gives it one, from the times at and beneath it. */
void scope_restore_totals(const struct profile_stack *stack, const bool *inside,
                          struct outcome *outcomes);

#endif
