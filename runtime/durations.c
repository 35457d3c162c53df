#include "runtime/durations.h"

enum { RING_EVENTS = 1 << 14 };

static void widen(uint64_t *bound, uint64_t ticks, bool downwards)
{
    uint64_t seen;
    do
        seen = __atomic_load_n(bound, __ATOMIC_RELAXED);
    while ((downwards ? ticks < seen : ticks > seen) && !port_replace(bound, seen, ticks));
}

/* Make the record that *link is to point at, unless a signal handler just has. */
static void *make_once(struct selprof_path *path, selprof_offset *link, uint64_t size)
{
    if (!*link && has_room_for_times()) {
        struct stack *stack = at_address(path->stack);
        uint64_t since = port_clock();
        port_lock();
        void *record = *link ? NULL : selprof_allocate_in(&stack->room, size);
        if (record && link == &stack->recorded.ring)
            ((struct selprof_ring *)record)->capacity = RING_EVENTS;
        if (record)
            publish(link, record);
        port_unlock();
        selprof_note_setup(selprof_parent_node(at(path->node)), since);
    }
    return *link ? at(*link) : NULL;
}

PORT_PROBE void selprof_record_call_with_care(struct selprof_node *node, uint64_t ticks)
{
    struct selprof_path *path = at(node->path);
    struct selprof_durations *durations = at(path->durations);
    widen(&durations->longest, ticks, false);
    widen(&durations->shortest, ticks, true);
    unsigned bucket = selprof_bucket(ticks);
    uint64_t *row = make_once(path, &durations->rows[bucket / SELPROF_ROW_BUCKETS],
                              SELPROF_ROW_BUCKETS * sizeof *row);
    if (row)
        port_add(&row[bucket % SELPROF_ROW_BUCKETS], path->unclocked_before + 1);
    path->unclocked_before = 0;
}

PORT_PROBE void selprof_trace_call(const struct selprof_node *node, uint64_t end, uint64_t ticks)
{
    struct selprof_path *path = at(node->path);
    struct stack *stack = at_address(path->stack);
    struct selprof_ring *ring = make_once(path, &stack->recorded.ring,
                                          sizeof *ring + RING_EVENTS * sizeof(struct selprof_event));
    if (!ring)
        return;
    uint64_t index;
    do
        index = __atomic_load_n(&ring->written, __ATOMIC_RELAXED);
    while (!port_replace(&ring->written, index, index + 1));
    struct selprof_event *event = (struct selprof_event *)(ring + 1) + index % RING_EVENTS;
    event->node = 0;
    keep_order();
    event->start = end - ticks;
    event->end = end;
    event->tid = selprof_thread ? selprof_thread->tid : 0;
    publish(&event->node, node);
}
