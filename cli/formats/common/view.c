#include "cli/formats/common/view.h"

#include <math.h>

struct view view_of_table(const struct view *view)
{
    struct view table = *view;
    if (!view->sort_is_chosen) {
        table.query.sort = SORT_SELF;
        if (!view->time_is_chosen)
            table.query.time = aggregate_work_kind(view->model->whole);
    }
    return table;
}

static double extent_of(const struct call_path *path, enum time_kind time)
{
    return time_of_kind(time, path->extent_ns, path->running_extent_ns);
}

static int compare_paths(const void *left_pointer, const void *right_pointer, void *pointer)
{
    const struct view *view = pointer;
    const struct call_path *left = *(struct call_path *const *)left_pointer;
    const struct call_path *right = *(struct call_path *const *)right_pointer;
    enum time_kind time = view->query.time;
    int order = 0;
    if (view->query.sort == SORT_TOTAL)
        order = query_compare_figures(extent_of(left, time), extent_of(right, time));
    else if (view->query.sort == SORT_SELF)
        order = query_compare_figures(sums_self(&left->sums, time), sums_self(&right->sums, time));
    else if (view->query.sort == SORT_CALLS)
        order = query_compare_figures(left->sums.calls, right->sums.calls);
    return order ? order : query_compare_rows(&view->query, left->row, right->row);
}

void view_sort_paths(const struct view *view, GPtrArray *paths)
{
    g_ptr_array_sort_with_data(paths, compare_paths, (void *)view);
}

GPtrArray *view_paths(const struct view *view, const struct aggregate *aggregate)
{
    g_autofree bool *included = g_new(bool, aggregate->rows->len);
    for (guint index = 0; index < aggregate->rows->len; index++)
        included[index] =
            query_includes(&view->query, ((struct row *)aggregate->rows->pdata[index])->function);

    GPtrArray *paths = g_ptr_array_sized_new(aggregate->paths->len);
    g_autofree bool *wanted = g_new(bool, aggregate->paths->len);
    for (guint index = 0; index < aggregate->paths->len; index++) {
        struct call_path *path = aggregate->paths->pdata[index];
        wanted[index] = !view->query.only || included[path->row->index] ||
                        (path->parent && wanted[path->parent->index]);
        if (wanted[index])
            g_ptr_array_add(paths, path);
    }
    if (view->query.top && paths->len > view->query.top) {
        view_sort_paths(view, paths);
        g_ptr_array_set_size(paths, view->query.top);
    }
    return paths;
}

unsigned view_aggregate_count(const struct view *view)
{
    return view->model->grouping == GROUP_NONE ? 1 : view->model->groups->len;
}

const struct aggregate *view_aggregate(const struct view *view, unsigned index)
{
    const struct model *model = view->model;
    return model->grouping == GROUP_NONE ? model->whole : model->groups->pdata[index];
}

const struct row *view_whole_row(const struct view *view, const struct row *row)
{
    return g_hash_table_lookup(view->model->whole->row_index, row->function);
}
