#include "runtime/hosted/histograms.h"

#include "runtime/hosted/attachments.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/sample.h"
#include "runtime/hosted/slowest.h"

enum { MOST_TO_MEAN = 6 };

/* A long call is rare, and one that was picked must not stand for thousands like it. Nor must
 * one that found the caches cold after a wait. */
static void extrapolate(const struct path *path, uint64_t ticks)
{
    struct selprof_samples *samples =
        path->unclocked_before ? attached(path, SELPROF_ATTACHED_SAMPLES) : NULL;
    if (!samples)
        return;
    uint64_t most = cost_in_ticks((uint64_t)SHORT_CALL * 2);
    if (samples->extrapolated_calls && ticks > cost_in_ticks(MOST_TO_MEAN)) {
        uint64_t mean =
            samples->extrapolated_total / samples->extrapolated_calls + cost_in_ticks(1);
        most = mean * MOST_TO_MEAN < most ? mean * MOST_TO_MEAN : most;
    }
    uint64_t term = path->unclocked_before * (ticks < most ? ticks : most);
    samples->picked_calls++;
    samples->extrapolated_calls += path->unclocked_before;
    samples->extrapolated_total += term;
    samples->extrapolated_squares += coarse_square(term);
}

void selprof_add_to_histogram(const struct selprof_node *node, uint64_t ticks)
{
    struct path *path = at(node->path);
    struct selprof_histogram *histogram = &histogram_of(path)->recorded;
    uint64_t weight = 1;
    /* In a recursion, the call that was picked at random is the last to end. */
    if (!(node->returns & SELPROF_CLOCKED)) {
        weight += path->unclocked_before;
        extrapolate(path, ticks);
        path->unclocked_before = 0;
    }
    selprof_offset rows = histogram->rows;
    if (!rows)
        return;
    unsigned bucket = selprof_bucket(ticks);
    uint64_t *row =
        selprof_make_once(path, (selprof_offset *)at(rows) + bucket / SELPROF_ROW_BUCKETS,
                          SELPROF_ROW_BUCKETS * sizeof *row, NULL, 0);
    if (row) {
        port_add(&row[bucket % SELPROF_ROW_BUCKETS], weight);
    } else { /* without this call its percentiles would be wrong */
        set_profile_flag(SELPROF_PROFILE_LACKS_HISTOGRAMS);
        histogram->rows = 0;
    }
}

void selprof_record_call(struct selprof_node *node, struct call call, unsigned label)
{
    struct path *path = at(node->path);
    struct selprof_histogram *histogram = at(path->histogram);
    port_add(&path->recorded.clocked_calls, 1);
    widen(&histogram->longest, call.ticks, false);
    widen(&histogram->shortest, call.ticks, true);
    selprof_add_to_histogram(node, call.ticks);
    if (call.ticks > histogram_of(path)->ordinary)
        selprof_keep_slow_call(path, &call, label);
    if (path->site_flags & SELPROF_SITE_TRACED)
        selprof_trace_call(path, call.end, call.ticks);
    if (!(path->site_flags & SELPROF_SITE_TIMED))
        selprof_throttle(node, call.ticks, call.self);
}

static inline void add_event(struct selprof_ring *ring, const struct path *path, uint64_t end,
                             uint64_t ticks)
{
    struct selprof_event *event =
        (struct selprof_event *)(ring + 1) + port_fetch_and_increment(&ring->written) % RING_EVENTS;
    event->node = 0;
    signal_fence();
    event->start = end - ticks;
    event->end = end;
    event->tid = running_thread->recorded.tid;
    signal_fence();
    event->node = path->recorded.node;
}

static __attribute__((noinline, cold)) void trace_first_call(const struct path *path, uint64_t end,
                                                             uint64_t ticks)
{
    static const struct selprof_ring empty = {.capacity = RING_EVENTS};
    struct selprof_ring *ring = selprof_make_once(
        path, &running_context->recorded.ring,
        sizeof *ring + RING_EVENTS * sizeof(struct selprof_event), &empty, sizeof empty);
    if (ring)
        add_event(ring, path, end, ticks);
}

void selprof_trace_call(const struct path *path, uint64_t end, uint64_t ticks)
{
    selprof_offset ring = running_context->recorded.ring;
    if (ring)
        add_event(at(ring), path, end, ticks);
    else
        trace_first_call(path, end, ticks);
}
