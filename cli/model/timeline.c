#include "cli/model/timeline.h"

#include <math.h>

#include "cli/model/merge.h"
#include "cli/model/scope.h"

/* Adds a stack's calls to its tracks. */
struct tracer {
    const struct merge *merge;
    const struct profile_thread *thread;
    const struct profile_stack *stack;
    const bool *inside;  /* whether each node is in the scope */
    struct track *track; /* the latest */
};

char *track_process(const struct track *track)
{
    return g_strdup_printf("%s:%u:%u", track->where.host, track->where.pid, track->where.rank);
}

void track_free(struct track *track)
{
    g_free(track->program);
    g_free(track->thread_name);
    g_array_unref(track->calls);
    g_free(track);
}

/* Threads that took over one record share its ring, one after the other. */
static struct track *track_of(struct tracer *tracer, uint32_t tid)
{
    const struct selprof_header *header = &tracer->merge->profile->header;
    bool fiber = tracer->stack->flags & SELPROF_CONTEXT_FIBER;
    if (fiber || !tid)
        tid = tracer->thread->tid;
    bool is_own = tid == tracer->thread->tid;
    if (tracer->merge->profile->board.turns) /* its tasks have no numbers */
        tid = tracer->thread->record;
    if (tracer->track && tracer->track->tid == tid)
        return tracer->track;
    struct track *track = g_new(struct track, 1);
    *track = (struct track){
        .program = g_strdup(header->program),
        .thread_name = g_strdup(is_own ? tracer->thread->name : NULL),
        .where = tracer->merge->where,
        .tid = tid,
        .fiber = fiber,
        .overrun = !tracer->track && tracer->stack->overwritten_events,
        .calls = g_array_new(false, false, sizeof(struct timed_call)),
    };
    g_ptr_array_add(tracer->merge->model->tracks, track);
    return tracer->track = track;
}

static void add_call(struct tracer *tracer, const struct profile_event *event, bool open)
{
    const struct merge *merge = tracer->merge;
    const struct profile_node *node =
        &g_array_index(tracer->stack->nodes, struct profile_node, event->node);
    struct timed_call call = {functions_find(merge->model->functions, node->function),
                              merge_unix_ns(merge, event->start), merge_unix_ns(merge, event->end),
                              open, node->site_flags & SELPROF_SITE_TRACED};
    if (!function_is_hidden(call.function) && tracer->inside[event->node] &&
        !is_switched_off(merge, node->function))
        g_array_append_val(track_of(tracer, event->tid)->calls, call);
}

static int compare_starts(const void *left, const void *right)
{
    const struct timed_call *one = left, *other = right;
    return (one->start_ns > other->start_ns) - (one->start_ns < other->start_ns);
}

/* Sorts by start time. The calls arrive latest end first and are properly nested, so one pass with
 * a stack does it: a call is popped when an earlier one arrives. Only a damaged file needs the
 * general sort at the end. */
static void order_by_start(GArray *all)
{
    struct timed_call *calls = (struct timed_call *)all->data;
    g_autofree struct timed_call *unordered = g_new(struct timed_call, all->len);
    memcpy(unordered, calls, all->len * sizeof *calls);
    guint waiting = 0, filled_from = all->len;
    for (guint index = 0; index < all->len; index++) {
        while (waiting && calls[waiting - 1].start_ns > unordered[index].start_ns)
            calls[--filled_from] = calls[--waiting];
        calls[waiting++] = unordered[index];
    }
    for (guint index = 1; index < all->len; index++) {
        if (calls[index - 1].start_ns > calls[index].start_ns) {
            g_array_sort(all, compare_starts);
            return;
        }
    }
}

static int compare_latest_first(const void *left, const void *right)
{
    const struct profile_event *one = left, *other = right;
    if (one->end != other->end)
        return one->end > other->end ? -1 : 1;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return (one->node > other->node) - (one->node < other->node);
}

/* The slowest calls that have callees outlast the ring. A call may be kept several times. */
static void add_overwritten_calls(struct tracer *tracer)
{
    const struct profile_stack *stack = tracer->stack;
    if (!stack->overwritten_events || !stack->events->len)
        return;
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(struct profile_event));
    g_array_append_vals(kept, stack->slow_callees->data, stack->slow_callees->len);
    for (guint index = 0; index < stack->slow_calls->len; index++) {
        const struct profile_slow_call *slow =
            &g_array_index(stack->slow_calls, struct profile_slow_call, index);
        if (slow->kept_callees)
            g_array_append_vals(kept, &slow->call, 1);
    }
    g_array_sort(kept, compare_latest_first);
    const struct profile_event *events = (const struct profile_event *)kept->data;
    for (guint index = 0; index < kept->len; index++) {
        if (events[index].end < g_array_index(stack->events, struct profile_event, 0).end &&
            (!index || compare_latest_first(&events[index - 1], &events[index])))
            add_call(tracer, &events[index], false);
    }
}

/* Callers go in first, and so stay first where the clock ties. */
static void add_stack(struct tracer *tracer)
{
    GPtrArray *tracks = tracer->merge->model->tracks;
    const struct profile_stack *stack = tracer->stack;
    guint first = tracks->len;
    for (guint index = 0; index < stack->frames->len; index++) {
        const struct profile_frame *frame =
            &g_array_index(stack->frames, struct profile_frame, index);
        uint64_t end = frame->off_at ? frame->off_at : tracer->merge->end;
        add_call(tracer, &(struct profile_event){frame->start, end, frame->node, 0}, true);
    }
    for (guint index = stack->events->len; index--;)
        add_call(tracer, &g_array_index(stack->events, struct profile_event, index), false);
    add_overwritten_calls(tracer);
    for (guint index = first; index < tracks->len; index++)
        order_by_start(((struct track *)tracks->pdata[index])->calls);
}

void timeline_add_thread(const struct merge *merge, const struct profile_thread *thread)
{
    for (guint index = thread->stacks->len; index--;) {
        const struct profile_stack *stack = thread->stacks->pdata[index];
        g_autofree bool *inside = scope_find_nodes(merge->model, stack);
        add_stack(&(struct tracer){merge, thread, stack, inside, NULL});
    }
}
