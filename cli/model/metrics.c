#include "cli/model/metrics.h"

#include <math.h>

static struct metric_sum *look_up(const GArray *metrics, const char *name)
{
    for (guint index = 0; metrics && index < metrics->len; index++)
        if (g_array_index(metrics, struct metric_sum, index).name == name)
            return &g_array_index(metrics, struct metric_sum, index);
    return NULL;
}

static guint count_of(const GArray *metrics)
{
    return metrics ? metrics->len : 0;
}

static struct metric_sum *sum_at(const GArray *metrics, guint index)
{
    return &g_array_index(metrics, struct metric_sum, index);
}

static struct metric_sum *find_or_add(GArray **metrics, const char *name)
{
    if (!*metrics)
        *metrics = g_array_new(false, false, sizeof(struct metric_sum));
    if (!look_up(*metrics, name))
        g_array_append_vals(*metrics, &(struct metric_sum){.name = name}, 1);
    return look_up(*metrics, name);
}

struct metric_sum metrics_find(const GArray *metrics, const char *name)
{
    const struct metric_sum *sum = look_up(metrics, name);
    return sum ? *sum : (struct metric_sum){.name = name};
}

double metric_value(struct metric_sum sum)
{
    return sum.measured ? sum.total : NAN;
}

bool metric_is_time(const char *name)
{
    return g_str_equal(name, selection_metric_name(SELPROF_METRIC_CPU));
}

void metrics_add(GArray **metrics, const GArray *more)
{
    for (guint index = 0; index < count_of(more); index++) {
        const struct metric_sum *added = sum_at(more, index);
        struct metric_sum *sum = find_or_add(metrics, added->name);
        sum->total += added->total;
        sum->self += added->self;
        sum->asked |= added->asked;
        sum->intervals += added->intervals;
        sum->measured += added->measured;
        sum->error = MAX(sum->error, added->error);
    }
}

void metrics_subtract(GArray *later, const GArray *earlier)
{
    for (guint index = 0; index < count_of(later); index++) {
        struct metric_sum *sum = sum_at(later, index), taken = metrics_find(earlier, sum->name);
        sum->total -= taken.total;
        sum->self -= taken.self;
        sum->measured -= MIN(sum->measured, taken.measured);
        /* A call that was open at the earlier reading is measured, or missing, in the window. */
        sum->intervals -= MIN(sum->intervals, taken.measured);
    }
}

void metrics_free(GArray *metrics)
{
    if (metrics)
        g_array_unref(metrics);
}

/* NULL if the function's rule lacks the metric. */
static struct metric_sum *ask(GArray **metrics, const struct function *function, unsigned metric)
{
    if (!(function->metrics & 1U << metric))
        return NULL;
    struct metric_sum *sum =
        find_or_add(metrics, metric == SELPROF_METRIC_COUNTER && function->counter
                                 ? function->counter
                                 : g_intern_static_string(selection_metric_name(metric)));
    sum->asked = true;
    return sum;
}

void metrics_ask(GArray **metrics, const struct function *function)
{
    for (unsigned metric = 0; metric < SELPROF_METRICS; metric++)
        ask(metrics, function, metric);
    metrics_set_sums(metrics, function, NULL, 0);
}

void metrics_set_sums(GArray **metrics, const struct function *function, const int64_t *amounts,
                      uint64_t calls)
{
    for (unsigned index = 0; index < SELPROF_MAX_SUMS && function->sums[index]; index++) {
        struct metric_sum *sum = find_or_add(metrics, function->sums[index]);
        sum->asked = true;
        sum->intervals += calls;
        if (amounts) {
            sum->measured = calls;
            sum->total = sum->self = amounts[index];
        }
    }
}

/* The sums hold the callees' totals so far. */
static void add_own(GArray **metrics, const struct function *function,
                    const struct profile_node *node)
{
    metrics_set_sums(metrics, function, node_extras(node)->sums, node->calls);
    const struct selprof_meter *meter = node_extras(node)->meter;
    for (unsigned metric = 0; metric < SELPROF_METRICS; metric++) {
        struct metric_sum *sum = ask(metrics, function, metric);
        if (sum && !meter && !(node->path_flags & (SELPROF_PATH_RECURSIVE | SELPROF_PATH_MERGED)))
            sum->intervals = node->calls; /* the profile had no space for a meter */
        if (!sum || !meter)
            continue;
        /* Load `intervals` first, or one that ends between the loads would look unmeasured. */
        sum->intervals = __atomic_load_n(&meter->intervals, __ATOMIC_ACQUIRE);
        sum->measured = meter->measured[metric];
        uint8_t error = meter->errors[metric];
        sum->error = error < SELPROF_METRIC_ERROR_KINDS ? error : SELPROF_METRIC_OK;
        if (sum->measured) {
            double total = meter->sums[metric];
            sum->self = total - sum->total;
            sum->total = total;
        }
    }
}

GPtrArray *metrics_derive(struct functions *functions, const struct profile_stack *stack)
{
    if (!functions->have_metrics)
        return NULL;
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)metrics_free);
    g_ptr_array_set_size(all, stack->nodes->len);
    GArray **metrics = (GArray **)all->pdata;
    for (guint index = all->len; index--;) {
        const struct profile_node *node = &g_array_index(stack->nodes, struct profile_node, index);
        if (node->calls || node_extras(node)->meter)
            add_own(&metrics[index], functions_find(functions, node->function), node);
        for (guint each = 0; each < count_of(metrics[index]); each++) {
            struct metric_sum *sum = sum_at(metrics[index], each);
            if (node->parent != PROFILE_NO_NODE)
                find_or_add(&metrics[node->parent], sum->name)->total += sum->total;
            /* The function's outermost call has this already. */
            if (!sum->measured && (sum->asked || node->path_flags & SELPROF_PATH_RECURSIVE))
                sum->total = 0;
        }
    }
    return all;
}

static unsigned order_of(const char *name)
{
    unsigned metric = 0;
    while (metric < SELPROF_METRIC_COUNTER && !g_str_equal(name, selection_metric_name(metric)))
        metric++;
    return metric;
}

static int compare_names(const void *left, const void *right)
{
    const char *one = *(const char *const *)left, *other = *(const char *const *)right;
    int by_order = (int)order_of(one) - (int)order_of(other);
    return by_order ? by_order : strcmp(one, other);
}

void metrics_list(GPtrArray *names, const GArray *metrics)
{
    for (guint index = 0; index < count_of(metrics); index++) {
        const struct metric_sum *sum = sum_at(metrics, index);
        if (sum->asked && !g_ptr_array_find(names, sum->name, NULL)) {
            g_ptr_array_add(names, (char *)sum->name);
            g_ptr_array_sort(names, compare_names);
        }
    }
}
