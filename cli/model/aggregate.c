#include "cli/model/aggregate.h"

#include <math.h>

#include "cli/model/durations.h"
#include "cli/model/error_bound.h"
#include "cli/model/values.h"

static guint hash_pair(const void *first, const void *second)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    return ((uintptr_t)first * odd + (uintptr_t)second) * odd >> 32;
}

static guint hash_edge(const void *pointer)
{
    const struct edge *edge = pointer;
    return hash_pair(edge->caller, edge->callee);
}

static gboolean same_edge(const void *left, const void *right)
{
    const struct edge *one = left, *other = right;
    return one->caller == other->caller && one->callee == other->callee;
}

static guint hash_path(const void *pointer)
{
    const struct call_path *path = pointer;
    return hash_pair(path->parent, path->row);
}

static gboolean same_path(const void *left, const void *right)
{
    const struct call_path *one = left, *other = right;
    return one->parent == other->parent && one->row == other->row;
}

static void row_free(void *pointer)
{
    struct row *row = pointer;
    if (!row)
        return;
    if (row->durations)
        histogram_free(row->durations);
    metrics_free(row->sums.metrics);
    g_free(row->team);
    g_clear_pointer(&row->values, g_hash_table_unref);
    g_clear_pointer(&row->slowest, g_array_unref);
    g_free(row);
}

static void edge_free(void *edge)
{
    if (edge)
        metrics_free(((struct edge *)edge)->sums.metrics);
    g_free(edge);
}

void aggregate_free_path(void *path)
{
    metrics_free(((struct call_path *)path)->sums.metrics);
    g_free(path);
}

struct aggregate *aggregate_new(void)
{
    struct aggregate *aggregate = g_new0(struct aggregate, 1);
    aggregate->rows = g_ptr_array_new_with_free_func(row_free);
    aggregate->edges = g_ptr_array_new_with_free_func(edge_free);
    aggregate->paths = g_ptr_array_new_with_free_func(aggregate_free_path);
    aggregate->row_index = g_hash_table_new(NULL, NULL);
    aggregate->edge_index = g_hash_table_new(hash_edge, same_edge);
    aggregate->path_index = g_hash_table_new(hash_path, same_path);
    return aggregate;
}

static void free_indexes(struct aggregate *aggregate)
{
    g_clear_pointer(&aggregate->row_index, g_hash_table_unref);
    g_clear_pointer(&aggregate->edge_index, g_hash_table_unref);
    g_clear_pointer(&aggregate->path_index, g_hash_table_unref);
}

void aggregate_keep_rows(struct aggregate *aggregate, const GPtrArray *kept)
{
    g_autofree bool *stays = g_new0(bool, aggregate->rows->len);
    for (guint index = 0; index < kept->len; index++)
        stays[((struct row *)kept->pdata[index])->index] = true;
    g_autoptr(GPtrArray) rows = g_steal_pointer(&aggregate->rows);
    g_autoptr(GPtrArray) edges = g_steal_pointer(&aggregate->edges);
    aggregate->rows = g_ptr_array_new_with_free_func(row_free);
    aggregate->edges = g_ptr_array_new_with_free_func(edge_free);
    for (guint index = 0; index < edges->len; index++) {
        const struct edge *edge = edges->pdata[index];
        if (stays[edge->callee->index] && (!edge->caller || stays[edge->caller->index]))
            g_ptr_array_add(aggregate->edges, g_steal_pointer(&edges->pdata[index]));
    }
    for (guint index = 0; index < rows->len; index++) {
        if (stays[index]) {
            ((struct row *)rows->pdata[index])->index = aggregate->rows->len;
            g_ptr_array_add(aggregate->rows, g_steal_pointer(&rows->pdata[index]));
        } else {
            g_hash_table_remove(aggregate->row_index, ((struct row *)rows->pdata[index])->function);
        }
    }
}

void aggregate_shrink(struct aggregate *aggregate, bool keeps_durations)
{
    free_indexes(aggregate);
    for (guint index = 0; !keeps_durations && index < aggregate->rows->len; index++)
        g_clear_pointer(&((struct row *)aggregate->rows->pdata[index])->durations, histogram_free);
}

void aggregate_free(struct aggregate *aggregate)
{
    if (!aggregate)
        return;
    free_indexes(aggregate);
    g_ptr_array_unref(aggregate->rows);
    g_ptr_array_unref(aggregate->edges);
    g_ptr_array_unref(aggregate->paths);
    g_free(aggregate->name);
    g_free(aggregate->origin);
    g_free(aggregate);
}

struct row *aggregate_row(struct aggregate *aggregate, struct function *function)
{
    struct row *row = g_hash_table_lookup(aggregate->row_index, function);
    if (!row) {
        row = g_new(struct row, 1);
        *row = (struct row){.function = function,
                            .min_ns = NAN,
                            .max_ns = NAN,
                            .max_running_ns = NAN,
                            .index = aggregate->rows->len};
        g_hash_table_insert(aggregate->row_index, function, row);
        g_ptr_array_add(aggregate->rows, row);
    }
    return row;
}

static void *find_or_add(GHashTable *index, GPtrArray *all, const void *wanted, size_t size)
{
    void *found = g_hash_table_lookup(index, wanted);
    if (!found) {
        found = g_memdup(wanted, size);
        g_hash_table_add(index, found);
        g_ptr_array_add(all, found);
    }
    return found;
}

struct edge *aggregate_edge(struct aggregate *aggregate, struct row *caller, struct row *callee)
{
    struct edge edge = {.caller = caller, .callee = callee};
    return find_or_add(aggregate->edge_index, aggregate->edges, &edge, sizeof edge);
}

/* Most paths have few children, and a short list finds them in half the time of a large table.
 * The links are indices; 0 ends the list, since the first path has no parent. */
struct call_path *aggregate_path(struct aggregate *aggregate, struct call_path *parent,
                                 struct row *row)
{
    enum { MOST_LISTED = 8 };
    struct call_path path = {.parent = parent, .row = row, .index = aggregate->paths->len};
    unsigned *link = parent ? &parent->first_child : NULL;
    for (unsigned count = 0; link && count < MOST_LISTED; count++) {
        if (!*link) {
            *link = path.index;
            g_ptr_array_add(aggregate->paths, g_memdup(&path, sizeof path));
        }
        struct call_path *child = aggregate->paths->pdata[*link];
        if (child->row == row)
            return child;
        link = &child->next_sibling;
    }
    return find_or_add(aggregate->path_index, aggregate->paths, &path, sizeof path);
}

static void finish_row(struct row *row, const struct aggregate *aggregate,
                       const struct probe_costs *costs)
{
    struct sums *sums = &row->sums;
    if (sums->flags & FLAG_SWITCHED_OFF)
        sums->flags |= FLAG_COUNTED;
    if (row->all_calls > sums->calls) {
        row->counted_calls += row->all_calls - sums->calls;
        sums->calls = row->all_calls;
        sums->flags |= FLAG_COUNTED;
    }
    sums_finish(sums, aggregate_has_running(aggregate));
    error_bound_finish(row, aggregate);
    if (row->function->mode == SELECTION_COUNT ||
        (sums->flags & ~FLAG_SWITCHED_OFF) == FLAG_COUNTED) {
        sums->total_ns = sums->self_ns = row->error_ns = row->self_error_ns = NAN;
        sums->running_ns = sums->self_running_ns = NAN;
        row->running_error_ns = row->self_running_error_ns = NAN;
        sums->flags &= ~FLAG_COUNTED;
    }
    if (sums->flags & FLAG_SWITCHED_OFF && !row->function->always_counts)
        sums->flags |= FLAG_LACKS_CALLS;
    if (row->function->optimised)
        sums->flags |= FLAG_OPTIMISED;
    if (row->team && !row->team->runs) /* the thread that starts it is out of scope */
        g_clear_pointer(&row->team, g_free);
    metrics_ask(&sums->metrics, row->function);
    durations_finish(row);
    values_finish(row);
    if (is_too_short_to_clock(row, costs))
        sums->flags |= FLAG_TOO_SHORT;
}

static void finish_sums(struct sums *sums, const struct aggregate *aggregate)
{
    sums->flags &= ~FLAG_COUNTED;
    if (!(sums->flags & FLAG_TIMED))
        sums->total_ns = NAN;
    sums_finish(sums, aggregate_has_running(aggregate));
}

/* The paths beneath it have been finished. */
static void finish_path(struct call_path *path, const struct aggregate *aggregate)
{
    const struct sums *sums = &path->sums;
    finish_sums(&path->sums, aggregate);
    if (isnan(sums->total_ns)) {
        path->extent_ns += sums->self_ns;
        path->running_extent_ns += sums->self_running_ns;
    } else {
        path->extent_ns = sums->total_ns;
        path->running_extent_ns = sums->running_ns;
    }
    if (path->parent) {
        path->parent->extent_ns += path->extent_ns;
        path->parent->running_extent_ns += path->running_extent_ns;
    }
}

void aggregate_finish(struct aggregate *aggregate, const struct probe_costs *costs)
{
    for (guint index = 0; index < aggregate->rows->len; index++)
        finish_row(aggregate->rows->pdata[index], aggregate, costs);
    for (guint index = 0; index < aggregate->edges->len; index++) {
        struct edge *edge = aggregate->edges->pdata[index];
        finish_sums(&edge->sums, aggregate);
        if (!edge->caller)
            aggregate->waiting_ns += fmax(sums_total(&edge->sums, TIME_WAITING), 0);
    }
    for (guint index = aggregate->paths->len; index--;)
        finish_path(aggregate->paths->pdata[index], aggregate);
}
