#include "cli/formats/common/view.h"

#include <math.h>

const char *const view_sort_names[] = {"total", "self", "calls", "mean", "p50", "p90",
                                       "p99",   "max",  "error", "name", NULL};

bool view_includes(const struct view *view, struct function *function)
{
    if (!view->only)
        return true;
    /* What is in the profile was selected on purpose, so a wildcard reaches all of it. */
    struct selection_function subject = function_subject(function);
    subject.in_system_header = subject.implicit = false;
    const struct selection_rule *rule = selection_match(view->only, &subject);
    return rule && !rule->excludes;
}

static double figure(const struct row *row, enum sort_key key)
{
    const double figures[] = {
        [SORT_TOTAL] = row->sums.total_ns, [SORT_SELF] = row->sums.self_ns,
        [SORT_CALLS] = row->sums.calls,    [SORT_MEAN] = row->mean_ns,
        [SORT_P50] = row->p50_ns,          [SORT_P90] = row->p90_ns,
        [SORT_P99] = row->p99_ns,          [SORT_MAX] = row->max_ns,
        [SORT_ERROR] = row->error_ns,
    };
    return figures[key];
}

int view_compare_figures(double left, double right)
{
    if (isnan(left) || isnan(right))
        return !!isnan(left) - !!isnan(right);
    return (left < right) - (left > right);
}

int view_compare_rows(const struct view *view, const struct row *left, const struct row *right)
{
    int order = view->sort == SORT_NAME
                    ? strcmp(function_name(left->function), function_name(right->function))
                    : row_has_run(right) - row_has_run(left);
    if (!order && view->sort != SORT_NAME)
        order = view_compare_figures(figure(left, view->sort), figure(right, view->sort));
    if (!order)
        order = view_compare_figures(left->sums.calls, right->sums.calls);
    if (!order)
        order = strcmp(left->function->symbol, right->function->symbol);
    return order ? order : strcmp(left->function->file, right->function->file);
}

static int compare_rows(const void *left, const void *right, void *view)
{
    return view_compare_rows(view, *(struct row *const *)left, *(struct row *const *)right);
}

GPtrArray *view_rows(const struct view *view, const struct scope *scope)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint index = 0; index < scope->rows->len; index++) {
        struct row *row = scope->rows->pdata[index];
        if (view_includes(view, row->function))
            g_ptr_array_add(rows, row);
    }
    g_ptr_array_sort_with_data(rows, compare_rows, (void *)view);
    if (view->top && rows->len > view->top)
        g_ptr_array_set_size(rows, view->top);
    return rows;
}

static int compare_paths(const void *left_pointer, const void *right_pointer, void *pointer)
{
    const struct view *view = pointer;
    const struct call_path *left = *(struct call_path *const *)left_pointer;
    const struct call_path *right = *(struct call_path *const *)right_pointer;
    int order = 0;
    if (view->sort == SORT_TOTAL)
        order = view_compare_figures(left->extent_ns, right->extent_ns);
    else if (view->sort == SORT_SELF)
        order = view_compare_figures(left->sums.self_ns, right->sums.self_ns);
    else if (view->sort == SORT_CALLS)
        order = view_compare_figures(left->sums.calls, right->sums.calls);
    return order ? order : view_compare_rows(view, left->row, right->row);
}

void view_sort_paths(const struct view *view, GPtrArray *paths)
{
    g_ptr_array_sort_with_data(paths, compare_paths, (void *)view);
}

GPtrArray *view_paths(const struct view *view, const struct scope *scope)
{
    g_autofree bool *included = g_new(bool, scope->rows->len);
    for (guint index = 0; index < scope->rows->len; index++)
        included[index] = view_includes(view, ((struct row *)scope->rows->pdata[index])->function);

    GPtrArray *paths = g_ptr_array_sized_new(scope->paths->len);
    g_autofree bool *wanted = g_new(bool, scope->paths->len);
    for (guint index = 0; index < scope->paths->len; index++) {
        struct call_path *path = scope->paths->pdata[index];
        wanted[index] = !view->only || included[path->row->index] ||
                        (path->parent && wanted[path->parent->index]);
        if (wanted[index])
            g_ptr_array_add(paths, path);
    }
    if (view->top && paths->len > view->top) {
        view_sort_paths(view, paths);
        g_ptr_array_set_size(paths, view->top);
    }
    return paths;
}

unsigned view_scope_count(const struct view *view)
{
    return view->model->grouping == GROUP_NONE ? 1 : view->model->groups->len;
}

const struct scope *view_scope(const struct view *view, unsigned index)
{
    const struct model *model = view->model;
    return model->grouping == GROUP_NONE ? model->whole : model->groups->pdata[index];
}

const struct row *view_whole_row(const struct view *view, const struct row *row)
{
    return g_hash_table_lookup(view->model->whole->row_index, row->function);
}
