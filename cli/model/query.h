/* Which rows a report wants, and in what order. */
#ifndef SELPROF_CLI_MODEL_QUERY_H
#define SELPROF_CLI_MODEL_QUERY_H

#include "cli/model/model.h"

enum sort_key {
    SORT_TOTAL,
    SORT_SELF,
    SORT_CALLS,
    SORT_MEAN,
    SORT_STDDEV,
    SORT_P50,
    SORT_P90,
    SORT_P99,
    SORT_MAX,
    SORT_ERROR,
    SORT_NAME
};

/* By enum sort_key, and then NULL. */
extern const char *const query_sort_names[];

struct query {
    enum sort_key sort;
    enum time_kind time;          /* that `total` and `self` mean */
    unsigned top;                 /* 0 for all */
    const struct selection *only; /* NULL for all */
};

bool query_includes(const struct query *query, struct function *function);

/* The aggregate's rows that pass `only` and `top`, sorted. */
GPtrArray *query_rows(const struct query *query, const struct aggregate *aggregate);

/* What the row is sorted by, unless that is its name. */
double query_figure(const struct query *query, const struct row *row);

/* Orders for sorting: the larger figure first, and one that was not measured last. */
int query_compare_figures(double left, double right);
int query_compare_rows(const struct query *query, const struct row *left, const struct row *right);

#endif
