/* What a format is given: a model, the part of it to show, and the terminal to fit. */
#ifndef SELPROF_CLI_FORMATS_COMMON_VIEW_H
#define SELPROF_CLI_FORMATS_COMMON_VIEW_H

#include "cli/model/query.h"

struct comparison;

struct view {
    const struct model *model;
    const struct comparison *comparison; /* for the formats of `diff` */
    struct query query;
    bool sort_is_chosen, time_is_chosen; /* by the user */
    bool fits_screen;                    /* a first screen may leave out rows */
    unsigned width, height;              /* of the terminal; 0 for no limit */
    bool colour;
};

/* A table with no chosen order is a first screen: it leads with the functions that take the most
 * time themselves. That is running time, unless it was not measured or another was chosen. */
struct view view_of_table(const struct view *view);

/* The aggregate's call paths at or beneath a function that passes `only`, cut to `top`. They are in
 * no order. */
GPtrArray *view_paths(const struct view *view, const struct aggregate *aggregate);

void view_sort_paths(const struct view *view, GPtrArray *paths);

/* The groups that --by asked for, or else the whole run alone. */
unsigned view_aggregate_count(const struct view *view);
const struct aggregate *view_aggregate(const struct view *view, unsigned index);

/* The whole run's row for the same function. */
const struct row *view_whole_row(const struct view *view, const struct row *row);

#endif
