#include "cli/model/slowest.h"

#include "cli/model/values.h"

static void clear_call(void *pointer)
{
    struct slow_call *call = pointer;
    g_free(call->value);
    g_ptr_array_unref(call->callers);
    g_clear_pointer(&call->callees, g_array_unref);
}

static struct slow_call *call_at(const struct row *row, guint index)
{
    return &g_array_index(row->slowest, struct slow_call, index);
}

static struct function *function_at(const struct merge *merge, const struct profile_stack *stack,
                                    uint32_t node)
{
    return functions_find(merge->model->functions, stack_node(stack, node)->function);
}

static const char *name_of_thread(const struct profile *profile, uint32_t tid)
{
    for (guint index = 0; index < profile->threads->len; index++) {
        const struct profile_thread *thread = profile->threads->pdata[index];
        if (thread->tid == tid)
            return g_intern_string(thread->name);
    }
    return NULL;
}

static void find_callers(struct slow_call *call, const struct merge *merge,
                         const struct profile_stack *stack, uint32_t node)
{
    enum detail detail = merge->model->detail;
    unsigned most =
        detail == DETAIL_SLOWEST || detail == DETAIL_BROWSING ? SLOWEST_MOST_CALLERS : 1;
    call->callers = g_ptr_array_new();
    /* Of a merged path, only the direct caller is known. */
    for (bool is_known = true; stack_node(stack, node)->parent != PROFILE_NO_NODE;) {
        if ((call->has_more_callers = !is_known || call->callers->len == most))
            return;
        is_known = !(stack_node(stack, node)->path_flags & SELPROF_PATH_MERGED);
        node = stack_node(stack, node)->parent;
        if (!function_is_hidden(function_at(merge, stack, node)))
            g_ptr_array_add(call->callers, function_at(merge, stack, node));
    }
}

static int compare_callees(const void *left, const void *right)
{
    const struct slow_callee *one = left, *other = right;
    int order = query_compare_figures(other->start_ns, one->start_ns);
    return order ? order : query_compare_figures(one->duration_ns, other->duration_ns);
}

static void find_callees(struct slow_call *call, const struct merge *merge,
                         const struct profile_stack *stack, const struct profile_slow_call *slow)
{
    double ns_per_tick = merge->calibration.ns_per_tick;
    call->other_callees = slow->callee_count - slow->kept_callees;
    call->callees = g_array_new(false, false, sizeof(struct slow_callee));
    for (guint index = 0; index < slow->kept_callees; index++) {
        const struct profile_event *event =
            &g_array_index(stack->slow_callees, struct profile_event, slow->first_callee + index);
        struct slow_callee callee = {function_at(merge, stack, event->node),
                                     (event->start - slow->call.start) * ns_per_tick,
                                     (event->end - event->start) * ns_per_tick, 0};
        if (!function_is_hidden(callee.function))
            g_array_append_val(call->callees, callee);
    }
    g_array_sort(call->callees, compare_callees);
    double ends[SELPROF_KEPT_CALLEES];
    for (guint index = 0, depth = 0; index < call->callees->len; index++) {
        struct slow_callee *callee = &g_array_index(call->callees, struct slow_callee, index);
        while (depth && ends[depth - 1] <= callee->start_ns + callee->duration_ns / 2)
            depth--;
        callee->depth = depth;
        ends[depth++] = callee->start_ns + callee->duration_ns;
    }
}

static char *spell_value(const struct function *function, const struct profile_stack *stack,
                         const struct profile_slow_call *slow)
{
    const struct profile_value own = {.label = SELPROF_LABEL_FIRST_VALUE,
                                      .record.number = slow->number,
                                      .text = slow->is_text ? slow->text : NULL};
    const struct profile_value *row =
        &g_array_index(stack->values, struct profile_value, slow->value);
    return values_spell(function, slow->has_value ? &own : row);
}

void slowest_add(struct row *row, const struct merge *merge, const struct profile_stack *stack,
                 const struct profile_slow_call *slow)
{
    if (!row->slowest) {
        row->slowest = g_array_new(false, false, sizeof(struct slow_call));
        g_array_set_clear_func(row->slowest, clear_call);
    }
    double ns_per_tick = merge->calibration.ns_per_tick;
    double duration_ns = (slow->call.end - slow->call.start) * ns_per_tick;
    guint place = row->slowest->len;
    while (place && call_at(row, place - 1)->duration_ns < duration_ns)
        place--;
    if (place == SELPROF_SLOWEST)
        return;

    bool knows_wait = slow->waiting != SELPROF_UNKNOWN_WAIT && !isnan(merge->profile->cpu_ns);
    struct slow_call call = {
        .start_unix_ns = merge_unix_ns(merge, slow->call.start),
        .duration_ns = duration_ns,
        .waiting_ns = knows_wait ? fmin(slow->waiting * ns_per_tick, duration_ns) : NAN,
        .where = merge->where,
        .knows_process =
            !merge->profile->header.earlier_processes || slow->call.tid == merge->where.pid,
        .tid = slow->call.tid,
        .thread_name = name_of_thread(merge->profile, slow->call.tid),
    };
    if (slow->value != PROFILE_NO_VALUE && row->function->by)
        call.value = spell_value(row->function, stack, slow);
    find_callers(&call, merge, stack, slow->call.node);
    if (slow->kept_callees)
        find_callees(&call, merge, stack, slow);
    g_array_insert_val(row->slowest, place, call);
    g_array_set_size(row->slowest, MIN(row->slowest->len, SELPROF_SLOWEST));
}

void slowest_subtract(struct row *later, const struct row *earlier)
{
    for (guint old = 0; later->slowest && earlier->slowest && old < earlier->slowest->len; old++) {
        for (guint index = later->slowest->len; index--;) {
            if (call_at(later, index)->tid == call_at(earlier, old)->tid &&
                call_at(later, index)->start_unix_ns == call_at(earlier, old)->start_unix_ns)
                g_array_remove_index(later->slowest, index);
        }
    }
}

double slowest_start(const struct model *model, const struct slow_call *call)
{
    return call->start_unix_ns - MIN(call->start_unix_ns, model->start_unix_ns);
}
