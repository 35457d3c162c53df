#include "runtime/hosted/slowest.h"

#include "runtime/hosted/attachments.h"
#include "runtime/hosted/open_values.h"
#include "runtime/hosted/paths.h"

/* Tells an anchor's open call from its function's other outermost calls. */
static uint32_t identity_of_call(const struct path *anchor)
{
    const struct selprof_node *node = at(anchor->recorded.node);
    return (uint32_t)selprof_calls(node->calls) * UINT32_C(0x9e3779b1) + offset_of(anchor);
}

/* A probe has no time to note `waited` at each entry, so that is done at a call's first wait. */
void selprof_note_first_wait(const struct context *context, const struct path *path)
{
    for (selprof_offset next = anchor_of(path); next; next = path->recorded.outer_anchor) {
        path = at(next);
        struct histogram *histogram = histogram_of(path);
        if (histogram->waiting_call == identity_of_call(path))
            return; /* and so have all further out */
        histogram->waited_before = context->waited;
        histogram->waiting_call = identity_of_call(path);
    }
}

static uint64_t waiting_of(const struct context *context, const struct path *path)
{
    const struct histogram *histogram = histogram_of(path);
    if (path->recorded.flags & PATH_SHARED)
        return SELPROF_UNKNOWN_WAIT;
    bool has_waited = histogram->waiting_call == identity_of_call(path);
    return has_waited ? context->waited - histogram->waited_before : 0;
}

static struct selprof_event *shortest_event(struct selprof_event *events)
{
    struct selprof_event *shortest = events;
    for (const struct selprof_event *end = events + SELPROF_KEPT_CALLEES; ++events < end;) {
        if (events->end - events->start < shortest->end - shortest->start)
            shortest = events;
    }
    return shortest;
}

/* A caller is longer than its callees, so the longest calls still form a tree. */
static void keep_callees(const struct selprof_ring *ring, const struct path *path,
                         struct selprof_slow_call *slow)
{
    const struct selprof_event *events = (const struct selprof_event *)(ring + 1);
    struct selprof_event *kept = NULL, *shortest = NULL;
    uint64_t written = ring->written;
    uint32_t count = 0;
    for (uint64_t age = 1; age <= written && age <= ring->capacity; age++) {
        const struct selprof_event *event = &events[(written - age) & (ring->capacity - 1)];
        if (event->start < slow->end - slow->ticks)
            break;
        if (!event->node || event->end > slow->end) /* a signal handler's */
            continue;
        if (!kept && !(kept = selprof_make_once(path, &slow->callees,
                                                SELPROF_KEPT_CALLEES * sizeof *kept, NULL, 0)))
            return;
        if (count++ < SELPROF_KEPT_CALLEES) {
            kept[count - 1] = *event;
            continue;
        }
        shortest = shortest ? shortest : shortest_event(kept);
        if (event->end - event->start > shortest->end - shortest->start) {
            *shortest = *event;
            shortest = NULL;
        }
    }
    slow->callee_count = count;
}

void selprof_keep_slow_call(const struct path *path, const struct call *call, unsigned label)
{
    struct histogram *histogram = histogram_of(path);
    if (!histogram->slowest) {
        histogram->ordinary = call->ticks;
        return;
    }
    /* The new duration goes in first, so that a signal handler takes another place. */
    struct selprof_slow_call *slow = shortest_call(at(histogram->slowest));
    uint64_t replaced = slow->ticks;
    if (replaced >= call->ticks)
        return;
    slow->node = 0;
    signal_fence();
    if (!port_compare_and_swap(&slow->ticks, replaced, call->ticks))
        return;
    const struct selprof_node *node = at(path->recorded.node);
    const struct context *context = context_of(node);
    slow->end = call->end;
    slow->waiting = waiting_of(context, path);
    slow->tid = running_thread ? running_thread->recorded.tid : 0;
    slow->label = label;
    slow->has_value =
        label == SELPROF_LABEL_OTHER &&
        selprof_keep_value(path, context->recorded.depth + 1, call->end - call->ticks, slow);
    slow->callee_count = 0;
    /* Each level of a recursion is a new longest call, and would search the ring again. */
    if (path->site_flags & SELPROF_SITE_TRACED && context->recorded.ring &&
        !(path->recorded.flags & PATH_SHARED)) {
        uint64_t since = port_clock();
        bool makes_record = !slow->callees; /* and that notes its own time */
        keep_callees(at(context->recorded.ring), path, slow);
        if (!makes_record)
            selprof_note_cost(selprof_parent_node(node), since);
    }
    signal_fence();
    slow->node = slow->ticks == call->ticks ? path->recorded.node : 0;
    histogram->ordinary = shortest_call(at(histogram->slowest))->ticks;
}
