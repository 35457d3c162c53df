/* The formats of `diff`, and the words that they share. Each reads the view's `comparison`. */
#ifndef SELPROF_CLI_FORMATS_CHANGES_CHANGES_H
#define SELPROF_CLI_FORMATS_CHANGES_CHANGES_H

#include "cli/diff/comparison.h"
#include "cli/formats/common/grid.h"
#include "cli/formats/format.h"

/* The first is the default, and the last has no name. */
extern const struct format changes_formats[];

format_writer changes_table_write, changes_json_write, changes_markdown_write;

/* The columns for people. An item is a struct change. `titled` is room for GRID_MOST_COLUMNS. */
struct grid changes_grid(const struct comparison *comparison, struct grid_column *titled);

const char *changes_verdict_name(enum verdict verdict);

/* Those that pass the view's `top`. */
GPtrArray *changes_shown(const struct view *view);

/* "5 runs of 2.31 s" */
struct figure changes_extent(const struct comparison *comparison, enum side side);

/* The outcome in a sentence or two. The caller frees it. */
char *changes_conclusion(const struct comparison *comparison);

/* Sentences on how to read these changes, and then the runs' notes. None holds a name. */
GPtrArray *changes_footnotes(const struct comparison *comparison, const GPtrArray *shown);

#endif
