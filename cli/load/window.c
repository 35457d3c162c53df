#include "cli/load/window.h"

#include <math.h>

#include "cli/model/aggregate.h"
#include "cli/model/slowest.h"
#include "cli/model/timeline.h"
#include "cli/model/values.h"

/* One aggregate at both readings. */
struct aggregate_pair {
    struct aggregate *later, *earlier;
    struct functions *earlier_functions;
};

/* A running program is not read in one instant, so a figure can seem to fall a little. */
#define SUBTRACT(later, earlier, member) \
    ((later)->member -= MIN((later)->member, (earlier)->member))

/* Returns whether anything is left. */
static bool subtract_sums(struct sums *later, const struct sums *earlier)
{
    SUBTRACT(later, earlier, calls);
    SUBTRACT(later, earlier, total_ns);
    SUBTRACT(later, earlier, self_ns);
    SUBTRACT(later, earlier, running_ns);
    SUBTRACT(later, earlier, self_running_ns);
    metrics_subtract(later->metrics, earlier->metrics);
    return later->calls || later->total_ns || later->self_ns;
}

static void subtract_terms(struct error_terms *later, const struct error_terms *earlier)
{
    SUBTRACT(later, earlier, probes_ns);
    SUBTRACT(later, earlier, proportional_ns);
    SUBTRACT(later, earlier, sample_squares);
    SUBTRACT(later, earlier, running_squares);
    SUBTRACT(later, earlier, displaced_ns);
    SUBTRACT(later, earlier, doubt_ns);
    SUBTRACT(later, earlier, hidden_ns);
    SUBTRACT(later, earlier, unsampled_calls);
    SUBTRACT(later, earlier, clocked_calls);
    SUBTRACT(later, earlier, clocked_ns);
}

/* Returns NULL if no call is left. */
static struct histogram *histogram_since(const struct histogram *later,
                                         const struct histogram *earlier)
{
    struct histogram *rest = NULL;
    for (unsigned row = 0; row < SELPROF_ROWS; row++) {
        for (unsigned index = 0; later->rows[row] && index < SELPROF_ROW_BUCKETS; index++) {
            const struct histogram_bucket *bucket = &later->rows[row][index];
            double weight =
                bucket->weight - (earlier->rows[row] ? earlier->rows[row][index].weight : 0);
            if (weight <= 0)
                continue;
            rest = rest ? rest : histogram_new();
            histogram_add(rest, bucket->sum_ns / bucket->weight, weight);
        }
    }
    return rest;
}

/* An extreme that was set within the window is exact. Otherwise the histogram gives it. */
static void subtract_durations(struct row *later, const struct row *earlier)
{
    if (later->durations && earlier->durations) {
        struct histogram *all = later->durations;
        later->durations = histogram_since(all, earlier->durations);
        histogram_free(all);
    }
    const struct histogram *rest = later->durations;
    double min_ns = later->min_ns, max_ns = later->max_ns;
    if (min_ns >= earlier->min_ns)
        later->min_ns = rest ? CLAMP(histogram_quantile(rest, 0), min_ns, max_ns) : NAN;
    if (max_ns <= earlier->max_ns)
        later->max_ns = rest ? CLAMP(histogram_quantile(rest, 1), min_ns, max_ns) : NAN;
}

static void subtract_values(struct row *later, const struct row *earlier)
{
    g_autoptr(GList) all = later->values ? g_hash_table_get_values(later->values) : NULL;
    for (const GList *each = all; each; each = each->next) {
        struct row *value = each->data;
        const struct row *before = values_find(earlier, value);
        if (!before)
            continue;
        subtract_sums(&value->sums, &before->sums);
        subtract_terms(&value->terms, &before->terms);
        subtract_durations(value, before);
    }
}

static struct row *earlier_row(const struct aggregate_pair *pair, const struct row *row)
{
    if (!row)
        return NULL;
    return aggregate_row(pair->earlier, functions_find(pair->earlier_functions, row->function->id));
}

static void subtract_rows(const struct aggregate_pair *pair)
{
    for (guint index = 0; index < pair->later->rows->len; index++) {
        struct row *later = pair->later->rows->pdata[index];
        const struct row *earlier = earlier_row(pair, later);
        SUBTRACT(later, earlier, unwound);
        SUBTRACT(later, earlier, brief_calls);
        SUBTRACT(later, earlier, counted_calls);
        SUBTRACT(later, earlier, all_calls);
        SUBTRACT(later, earlier, overhead_ns);
        SUBTRACT(later, earlier, inherited_ns);
        subtract_terms(&later->terms, &earlier->terms);
        subtract_terms(&later->self_terms, &earlier->self_terms);
        subtract_durations(later, earlier);
        subtract_values(later, earlier);
        slowest_subtract(later, earlier);
        if (!subtract_sums(&later->sums, &earlier->sums)) {
            later->sums.flags &= FLAG_SWITCHED_OFF;
            later->terms = later->self_terms = (struct error_terms){0};
        }
    }
}

/* Returns the time in outermost calls. */
static double subtract_edges(const struct aggregate_pair *pair)
{
    struct aggregate *aggregate = pair->later;
    double probed_ns = 0;
    for (guint index = aggregate->edges->len; index--;) {
        struct edge *edge = aggregate->edges->pdata[index];
        const struct edge *earlier = aggregate_edge(pair->earlier, earlier_row(pair, edge->caller),
                                                    earlier_row(pair, edge->callee));
        if (!subtract_sums(&edge->sums, &earlier->sums)) {
            g_hash_table_remove(aggregate->edge_index, edge);
            g_ptr_array_remove_index_fast(aggregate->edges, index);
        } else if (!edge->caller) {
            probed_ns += edge->sums.total_ns;
        }
    }
    return probed_ns;
}

/* A path stays if it, or one beneath it, has calls or time. */
static void subtract_paths(const struct aggregate_pair *pair)
{
    struct aggregate *aggregate = pair->later;
    gsize count = aggregate->paths->len;
    g_autofree struct call_path **paths =
        (struct call_path **)g_ptr_array_free(aggregate->paths, false);
    aggregate->paths = g_ptr_array_new_with_free_func(aggregate_free_path);
    g_autofree struct call_path **earlier = g_new(struct call_path *, count);
    g_autofree bool *stays = g_new0(bool, count);
    for (gsize index = 0; index < count; index++) {
        struct call_path *path = paths[index];
        earlier[index] =
            aggregate_path(pair->earlier, path->parent ? earlier[path->parent->index] : NULL,
                           earlier_row(pair, path->row));
        path->folded_calls -= MIN(path->folded_calls, earlier[index]->folded_calls);
        if (subtract_sums(&path->sums, &earlier[index]->sums))
            for (; path && !stays[path->index]; path = path->parent)
                stays[path->index] = true;
    }
    for (gsize index = 0; index < count; index++) {
        if (stays[index]) {
            paths[index]->index = aggregate->paths->len;
            g_ptr_array_add(aggregate->paths, paths[index]);
        } else {
            g_hash_table_remove(aggregate->path_index, paths[index]);
            aggregate_free_path(paths[index]);
        }
    }
}

static void subtract_aggregate(struct aggregate *later, struct aggregate *earlier,
                               const struct model *earlier_model)
{
    const struct aggregate_pair pair = {later, earlier, earlier_model->functions};
    subtract_rows(&pair);
    subtract_paths(&pair);
    later->process_count -= MIN(later->process_count, earlier->ended_processes);
    later->thread_count -= MIN(later->thread_count, earlier->ended_threads);
    SUBTRACT(later, earlier, elapsed_ns);
    SUBTRACT(later, earlier, overhead_ns);
    SUBTRACT(later, earlier, merged_sampled_ns);
    SUBTRACT(later, earlier, cpu_ns);
    later->busy_ns = busy_time(&earlier_model->scope, later->elapsed_ns, subtract_edges(&pair));
}

static uint64_t *process_end(GHashTable *ends, const struct track *track)
{
    g_autofree char *process = track_process(track);
    if (!g_hash_table_contains(ends, process))
        g_hash_table_insert(ends, g_strdup(process), g_new0(uint64_t, 1));
    return g_hash_table_lookup(ends, process);
}

static void advance_to_last_call(const struct track *track, uint64_t *end_ns)
{
    for (guint index = 0; index < track->calls->len; index++)
        *end_ns = MAX(*end_ns, g_array_index(track->calls, struct timed_call, index).end_ns);
}

/* Keeps the calls that ended after all that the earlier reading knew of their process. */
static void subtract_tracks(GPtrArray *later, const GPtrArray *earlier)
{
    g_autoptr(GHashTable) ends = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint index = 0; index < earlier->len; index++)
        advance_to_last_call(earlier->pdata[index], process_end(ends, earlier->pdata[index]));
    for (guint index = later->len; index--;) {
        const struct track *track = later->pdata[index];
        struct timed_call *calls = (struct timed_call *)track->calls->data;
        uint64_t end_ns = *process_end(ends, track);
        guint kept = 0;
        for (guint each = 0; each < track->calls->len; each++)
            if (calls[each].end_ns > end_ns)
                calls[kept++] = calls[each];
        g_array_set_size(track->calls, kept);
        if (!kept)
            g_ptr_array_remove_index(later, index);
    }
}

static void wake_functions_in(const struct aggregate *aggregate)
{
    for (guint index = 0; index < aggregate->rows->len; index++) {
        const struct row *row = aggregate->rows->pdata[index];
        row->function->was_on |= row_has_run(row);
    }
    for (guint index = 0; index < aggregate->edges->len; index++) {
        const struct edge *edge = aggregate->edges->pdata[index];
        edge->callee->function->was_on = true;
        if (edge->caller)
            edge->caller->function->was_on = true;
    }
    for (guint index = 0; index < aggregate->paths->len; index++)
        ((struct call_path *)aggregate->paths->pdata[index])->row->function->was_on = true;
}

static void drop_sleeping_rows(struct aggregate *aggregate)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (guint index = 0; index < aggregate->rows->len; index++) {
        struct row *row = aggregate->rows->pdata[index];
        if (!row->function->standby || row->function->was_on || row->function->always_counts)
            g_ptr_array_add(kept, row);
    }
    aggregate_keep_rows(aggregate, kept);
}

void window_drop_sleepers(struct model *model)
{
    for (guint index = 0; index < model->functions->all->len; index++) {
        struct function *function = model->functions->all->pdata[index];
        function->was_on = function->is_on;
    }
    wake_functions_in(model->whole);
    for (guint index = 0; index < model->groups->len; index++)
        wake_functions_in(model->groups->pdata[index]);
    drop_sleeping_rows(model->whole);
    for (guint index = 0; index < model->groups->len; index++)
        drop_sleeping_rows(model->groups->pdata[index]);
}

void window_subtract(struct model *later, struct model *earlier)
{
    later->process_count -= MIN(later->process_count, earlier->whole->ended_processes);
    later->unfinished_count -= MIN(later->unfinished_count, earlier->ended_unfinished_count);
    subtract_tracks(later->tracks, earlier->tracks);
    subtract_aggregate(later->whole, earlier->whole, earlier);
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < earlier->groups->len; index++) {
        struct aggregate *group = earlier->groups->pdata[index];
        g_hash_table_insert(groups, group->origin, group);
    }
    for (guint index = later->groups->len; index--;) {
        struct aggregate *group = later->groups->pdata[index];
        struct aggregate *before = g_hash_table_lookup(groups, group->origin);
        if (before) {
            subtract_aggregate(group, before, earlier);
        } else if ((group->process_count ? group->process_count : group->thread_count) <= 1) {
            group->elapsed_ns = fmin(group->elapsed_ns, later->window_ns);
            group->busy_ns = later->scope.under ? group->busy_ns : group->elapsed_ns;
        }
        if (before && before->ended_threads && !group->thread_count)
            g_ptr_array_remove_index(later->groups, index);
    }
}
