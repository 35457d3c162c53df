#include "cli/model/query.h"

#include <math.h>
#include <string.h>

const char *const query_sort_names[] = {"total", "self", "calls", "mean",  "stddev", "p50",
                                        "p90",   "p99",  "max",   "error", "name",   NULL};

bool query_includes(const struct query *query, struct function *function)
{
    return !query->only || function_is_selected(function, query->only);
}

double query_figure(const struct query *query, const struct row *row)
{
    const double figures[] = {
        [SORT_TOTAL] = sums_total(&row->sums, query->time),
        [SORT_SELF] = sums_self(&row->sums, query->time),
        [SORT_CALLS] = row->sums.calls,
        [SORT_MEAN] = row->mean_ns,
        [SORT_STDDEV] = row->stddev_ns,
        [SORT_P50] = row->p50_ns,
        [SORT_P90] = row->p90_ns,
        [SORT_P99] = row->p99_ns,
        [SORT_MAX] = row->max_ns,
        [SORT_ERROR] = row->error_ns,
    };
    return figures[query->sort];
}

int query_compare_figures(double left, double right)
{
    if (isnan(left) || isnan(right))
        return !!isnan(left) - !!isnan(right);
    return (left < right) - (left > right);
}

int query_compare_rows(const struct query *query, const struct row *left, const struct row *right)
{
    int order = query->sort == SORT_NAME
                    ? strcmp(function_name(left->function), function_name(right->function))
                    : row_has_run(right) - row_has_run(left);
    if (!order && query->sort != SORT_NAME)
        order = query_compare_figures(query_figure(query, left), query_figure(query, right));
    if (!order)
        order = query_compare_figures(left->sums.calls, right->sums.calls);
    if (!order)
        order = strcmp(left->function->symbol, right->function->symbol);
    return order ? order : strcmp(left->function->file, right->function->file);
}

static int compare_rows(const void *left, const void *right, void *query)
{
    return query_compare_rows(query, *(struct row *const *)left, *(struct row *const *)right);
}

GPtrArray *query_rows(const struct query *query, const struct aggregate *aggregate)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint index = 0; index < aggregate->rows->len; index++) {
        struct row *row = aggregate->rows->pdata[index];
        if (query_includes(query, row->function))
            g_ptr_array_add(rows, row);
    }
    g_ptr_array_sort_with_data(rows, compare_rows, (void *)query);
    if (query->top && rows->len > query->top)
        g_ptr_array_set_size(rows, query->top);
    return rows;
}
