/* What the formats of `diff` share. Each reads the view's `comparison`. */
#ifndef SELPROF_CLI_FORMATS_CHANGES_CHANGES_H
#define SELPROF_CLI_FORMATS_CHANGES_CHANGES_H

#include "cli/diff/comparison.h"
#include "cli/formats/common/format.h"
#include "cli/formats/terminal/grid.h"

extern const char *const changes_side_names[SIDES];

/* Adds what a reader must know about one run of a side to the comparison's notes. */
void changes_add_notes(struct comparison *comparison, enum side side, const struct model *run);

/* The columns for people. An item is a struct change. `titled` has GRID_MOST_COLUMNS elements. */
struct grid changes_grid(const struct comparison *comparison, struct grid_column *titled);

const char *changes_verdict_name(enum verdict verdict);

/* Those that pass the view's `top`. */
GPtrArray *changes_shown(const struct view *view);

/* The same for people: unless an option says which, only a few of the unchanged functions. */
GPtrArray *changes_worth_reading(const struct view *view);

/* "5 runs of 2.31 s" */
struct figure changes_extent(const struct comparison *comparison, enum side side);

/* The outcome in a sentence or two. The caller frees it. */
char *changes_conclusion(const struct comparison *comparison);

/* Sentences on how to read these changes, and then the runs' notes. None holds a name. */
GPtrArray *changes_footnotes(const struct comparison *comparison, const GPtrArray *shown);

#endif
