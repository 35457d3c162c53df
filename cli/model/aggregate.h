/* Building an aggregate: its rows, edges and call paths are made at their first mention. */
#ifndef SELPROF_CLI_MODEL_AGGREGATE_H
#define SELPROF_CLI_MODEL_AGGREGATE_H

#include "cli/model/model.h"

struct aggregate *aggregate_new(void);
void aggregate_free(struct aggregate *aggregate);
void aggregate_free_path(void *path);

struct row *aggregate_row(struct aggregate *aggregate, struct function *function);
struct edge *aggregate_edge(struct aggregate *aggregate, struct row *caller, struct row *callee);
struct call_path *aggregate_path(struct aggregate *aggregate, struct call_path *parent,
                                 struct row *row);

/* Derives the figures that are not sums. */
void aggregate_finish(struct aggregate *aggregate, const struct probe_costs *costs);

/* Frees all other rows, and their edges. The aggregate has no call paths, and is shrunk next. */
void aggregate_keep_rows(struct aggregate *aggregate, const GPtrArray *kept);

/* Frees what only building and finishing it need. */
void aggregate_shrink(struct aggregate *aggregate, bool keeps_durations);

#endif
