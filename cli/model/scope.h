/* Building a scope: its rows, edges and call paths are made at their first mention. */
#ifndef SELPROF_CLI_MODEL_SCOPE_H
#define SELPROF_CLI_MODEL_SCOPE_H

#include "cli/model/model.h"

struct scope *scope_new(void);
void scope_free(struct scope *scope);
void scope_free_path(void *path);

struct row *scope_row(struct scope *scope, struct function *function);
struct edge *scope_edge(struct scope *scope, struct row *caller, struct row *callee);
struct call_path *scope_path(struct scope *scope, struct call_path *parent, struct row *row);

/* Derives the figures that are not sums. */
void scope_finish(struct scope *scope, const struct probe_costs *costs);

/* Frees all other rows, and their edges. The scope has no call paths, and is shrunk next. */
void scope_keep_rows(struct scope *scope, const GPtrArray *kept);

/* Frees what only building and finishing it need. */
void scope_shrink(struct scope *scope, bool keeps_durations);

#endif
