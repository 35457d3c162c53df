#include "cli/formats/graph/graph.h"

#include <math.h>

#include "cli/model/aggregate.h"

#define USUAL_NODES 24
#define FEW_ARROWS 40    /* so many are all drawn, if all the functions are */
#define LEAST_SHARE 0.01 /* of the run, for an arrow that is not its callee's heaviest */

static int compare_importance(const void *left, const void *right, void *pointer)
{
    const double *importances = pointer;
    const struct row *one = *(struct row *const *)left, *other = *(struct row *const *)right;
    return query_compare_figures(importances[one->index], importances[other->index]);
}

/* By totals alone, a chain of wrappers would fill the picture. A function's importance is its total
 * less that of its longest callee. An outermost call keeps its whole total, so that the picture
 * starts where the program does. */
static double *weigh_rows(const struct aggregate *aggregate, enum time_kind time)
{
    double *importances = g_new(double, aggregate->rows->len);
    g_autofree double *longest = g_new0(double, aggregate->rows->len);
    for (guint index = 0; index < aggregate->rows->len; index++)
        importances[index] = sums_self(&((struct row *)aggregate->rows->pdata[index])->sums, time);
    for (guint index = 0; index < aggregate->edges->len; index++) {
        const struct edge *edge = aggregate->edges->pdata[index];
        double total_ns = sums_total(&edge->sums, time);
        if (!edge->caller) {
            importances[edge->callee->index] = fmax(importances[edge->callee->index], total_ns);
        } else if (total_ns > 0) {
            unsigned caller = edge->caller->index;
            importances[caller] += fmin(total_ns, longest[caller]);
            longest[caller] = fmax(total_ns, longest[caller]);
        }
    }
    return importances;
}

static void choose_rows(struct graph *graph, const struct view *view)
{
    struct view unlimited = *view;
    unlimited.query.top = 0;
    g_autoptr(GPtrArray) rows = query_rows(&unlimited.query, view->model->whole);
    if (view->query.sort == SORT_TOTAL) {
        g_autofree double *importances = weigh_rows(view->model->whole, graph->time);
        g_ptr_array_sort_with_data(rows, compare_importance, importances);
    }
    unsigned limit = view->query.top ? view->query.top : USUAL_NODES;
    for (guint index = 0; index < rows->len; index++)
        if (row_has_run(rows->pdata[index]) && graph->run_count++ < limit)
            g_ptr_array_add(graph->rows, rows->pdata[index]);
}

static void add_arrow(struct graph *graph, const struct edge *edge, bool indirect)
{
    const struct sums *sums = &edge->sums, *callee = &edge->callee->sums;
    double weight_ns = sums->flags & FLAG_TIMED
                           ? sums_total(sums, graph->time)
                           : sums_self(callee, graph->time) * sums->calls / MAX(callee->calls, 1);
    struct arrow arrow = {*edge, indirect, weight_ns};
    g_ptr_array_add(graph->arrows, g_memdup(&arrow, sizeof arrow));
}

/* The call paths tell exactly which drawn function a call lies beneath. */
static void add_indirect_arrows(struct graph *graph, const struct aggregate *aggregate,
                                const bool *drawn)
{
    struct aggregate *bridges = aggregate_new();
    g_autofree struct row **nearest = g_new(struct row *, aggregate->paths->len);
    for (guint index = 0; index < aggregate->paths->len; index++) {
        const struct call_path *path = aggregate->paths->pdata[index];
        struct row *caller = path->parent ? nearest[path->parent->index] : NULL;
        bool is_drawn = drawn[path->row->index];
        nearest[index] = is_drawn ? path->row : caller;
        if (!is_drawn || !caller || caller == path->parent->row)
            continue;
        struct sums *sums = &aggregate_edge(bridges, caller, path->row)->sums;
        sums->calls += path->sums.calls - MIN(path->sums.calls, path->folded_calls);
        sums->total_ns += fmax(path->sums.total_ns, 0);
        sums->running_ns += fmax(path->sums.running_ns, 0);
        sums->flags |= path->sums.flags;
    }
    for (guint index = 0; index < bridges->edges->len; index++)
        add_arrow(graph, bridges->edges->pdata[index], true);
    aggregate_free(bridges);
}

static int compare_arrows(const void *left, const void *right)
{
    return query_compare_figures((*(struct arrow *const *)left)->weight_ns,
                                 (*(struct arrow *const *)right)->weight_ns);
}

/* Every function keeps the heaviest arrow that leads to it from another, with a time if any has. */
static void drop_light_arrows(struct graph *graph, const struct aggregate *aggregate)
{
    GPtrArray *arrows = graph->arrows;
    g_autofree const struct arrow **heaviest = g_new0(const struct arrow *, aggregate->rows->len);
    for (guint index = 0; index < arrows->len; index++) {
        const struct arrow *arrow = arrows->pdata[index];
        const struct arrow **best = &heaviest[arrow->edge.callee->index];
        if (arrow->edge.caller != arrow->edge.callee &&
            (!*best || arrow->edge.sums.flags & ~(*best)->edge.sums.flags & FLAG_TIMED))
            *best = arrow;
    }
    graph->arrows = g_ptr_array_new_with_free_func(g_free);
    unsigned spare = graph->rows->len;
    for (guint index = 0; index < arrows->len; index++) {
        struct arrow *arrow = arrows->pdata[index];
        bool needed = arrow == heaviest[arrow->edge.callee->index];
        if (needed || (spare && arrow->weight_ns >=
                                    LEAST_SHARE * aggregate_whole_ns(aggregate, graph->time))) {
            spare -= !needed;
            g_ptr_array_add(graph->arrows, g_steal_pointer(&arrows->pdata[index]));
        }
    }
    g_ptr_array_unref(arrows);
}

struct graph graph_prune(const struct view *view)
{
    const struct aggregate *aggregate = view->model->whole;
    struct graph graph = {g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free), 0,
                          view->query.time};
    choose_rows(&graph, view);
    g_autofree bool *drawn = g_new0(bool, aggregate->rows->len);
    for (guint index = 0; index < graph.rows->len; index++)
        drawn[((struct row *)graph.rows->pdata[index])->index] = true;

    for (guint index = 0; index < aggregate->edges->len; index++) {
        const struct edge *edge = aggregate->edges->pdata[index];
        if (edge->caller && drawn[edge->caller->index] && drawn[edge->callee->index])
            add_arrow(&graph, edge, false);
    }
    add_indirect_arrows(&graph, aggregate, drawn);
    g_ptr_array_sort(graph.arrows, compare_arrows);
    if (graph.arrows->len > FEW_ARROWS || graph.rows->len < graph.run_count)
        drop_light_arrows(&graph, aggregate);
    return graph;
}

void graph_clear(struct graph *graph)
{
    g_ptr_array_unref(graph->rows);
    g_ptr_array_unref(graph->arrows);
}
