/* Which part of a model a report shows, and in what order. */
#ifndef SELPROF_CLI_FORMATS_COMMON_VIEW_H
#define SELPROF_CLI_FORMATS_COMMON_VIEW_H

#include "cli/model/model.h"

enum sort_key {
    SORT_TOTAL,
    SORT_SELF,
    SORT_CALLS,
    SORT_MEAN,
    SORT_P50,
    SORT_P90,
    SORT_P99,
    SORT_MAX,
    SORT_ERROR,
    SORT_NAME
};

/* By enum sort_key, and then NULL. */
extern const char *const view_sort_names[];

struct comparison;

struct view {
    const struct model *model;
    const struct comparison *comparison; /* instead of a model, for the formats of `diff` */
    enum sort_key sort;
    unsigned top;                 /* 0 for all */
    const struct selection *only; /* NULL for all */
    unsigned width;               /* of the terminal; 0 for no limit */
    bool colour;
};

bool view_includes(const struct view *view, struct function *function);

/* The scope's rows that pass `only` and `top`, sorted. */
GPtrArray *view_rows(const struct view *view, const struct scope *scope);

/* The scope's call paths at or beneath a function that passes `only`, cut to `top`. They are in
 * no order. */
GPtrArray *view_paths(const struct view *view, const struct scope *scope);

/* Orders for sorting: the larger figure first, and one that was not measured last. */
int view_compare_figures(double left, double right);
int view_compare_rows(const struct view *view, const struct row *left, const struct row *right);
void view_sort_paths(const struct view *view, GPtrArray *paths);

/* The groups that --by asked for, or else the whole run alone. */
unsigned view_scope_count(const struct view *view);
const struct scope *view_scope(const struct view *view, unsigned index);

/* The whole run's row for the same function. */
const struct row *view_whole_row(const struct view *view, const struct row *row);

#endif
