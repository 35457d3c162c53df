/* Only a function's outermost call is metered, so a path has one open interval at most. An interval
 * is counted as it begins: one whose end nobody sees then shows as not measured. */
#include "runtime/hosted/meters.h"

#include "runtime/frames.h"
#include "runtime/hosted/attachments.h"
#include "runtime/hosted/paths.h"

enum {
    OWN_COUNTER = 1 << SELPROF_METRIC_COUNTER,
    HARDWARE = OWN_COUNTER - (1 << SELPROF_METRIC_CYCLES)
};

/* Gives the set of those that it could read. */
static unsigned take_reading(struct meter *meter, unsigned metrics, uint64_t *values,
                             uint64_t *missed_ns)
{
    *missed_ns = 0;
    unsigned read = 0;
    if (metrics & OWN_COUNTER && !running_thread->state.is_in_counter) {
        running_thread->state.is_in_counter = true;
        values[SELPROF_METRIC_COUNTER] = port_call_counter(at_address(meter->counter));
        running_thread->state.is_in_counter = false;
        read = OWN_COUNTER;
    }
    return read |
           port_read_metrics(metrics & ~OWN_COUNTER, values, meter->recorded.errors, missed_ns);
}

static uint32_t own_tid(void)
{
    return running_thread ? running_thread->recorded.tid : 0;
}

static void begin_interval(struct meter *meter, unsigned skipped)
{
    meter->tid = 0;
    port_add(&meter->recorded.intervals, 1);
    signal_fence();
    meter->started =
        take_reading(meter, meter->wanted & ~skipped, meter->starts, &meter->missed_ns);
    signal_fence();
    meter->tid = own_tid();
}

static void end_interval(struct meter *meter, unsigned skipped)
{
    uint32_t tid = meter->tid;
    meter->tid = 0;
    signal_fence();
    if (!tid || tid != own_tid())
        return;
    uint64_t values[SELPROF_METRICS];
    uint64_t missed_ns;
    unsigned read = take_reading(meter, meter->started & ~skipped, values, &missed_ns);
    for (; read; read &= read - 1) {
        int metric = __builtin_ctz(read);
        if (1U << metric & HARDWARE && missed_ns != meter->missed_ns) {
            meter->recorded.errors[metric] = SELPROF_METRIC_INTERRUPTED;
            continue;
        }
        port_add((uint64_t *)&meter->recorded.sums[metric], values[metric] - meter->starts[metric]);
        port_add(&meter->recorded.measured[metric], 1);
    }
}

static struct path *outermost_path(const struct selprof_frame *frame)
{
    selprof_offset node = frame->node;
    return node && frame->outermost ? at(((const struct selprof_node *)at(node))->path) : NULL;
}

struct meter *SELPROF_SYMBOL(open_meter)(unsigned metrics, uint64_t (*counter)(void))
{
    const struct context *context = running_context;
    const struct selprof_node *node = current_node(context);
    /* Without space the call has no frame, and the top one is another's. */
    if (selprof_arena_full || is_idle(context) || top_frame(context)->node != offset_of(node))
        return NULL;
    struct path *path = outermost_path(top_frame(context));
    struct meter *meter = path ? selprof_attach(path, SELPROF_ATTACHED_METER, sizeof *meter) : NULL;
    if (!meter)
        return NULL;
    uint64_t since = port_clock();
    if (!selprof_has_meters) /* all threads read this line of memory */
        selprof_has_meters = true;
    meter->wanted = metrics;
    meter->counter = (uintptr_t)counter;
    begin_interval(meter, 0);
    selprof_note_cost(node, since);
    return meter;
}

void SELPROF_SYMBOL(close_meter)(struct meter *meter)
{
    if (!meter)
        return;
    uint64_t since = port_clock();
    if (!meter->tid) /* it went on after a stop, unseen */
        port_add(&meter->recorded.intervals, 1);
    end_interval(meter, 0);
    if (!is_idle(running_context))
        selprof_note_cost(current_node(running_context), since);
}

void selprof_step_meters(uint32_t depth, unsigned step)
{
    const struct context *context = running_context;
    unsigned skipped = step & METERS_SKIP_COUNTER ? OWN_COUNTER : 0;
    for (; depth < context->recorded.depth; depth++) {
        const struct path *path =
            outermost_path((const struct selprof_frame *)at(context->recorded.frames) + depth);
        struct meter *meter = path ? attached(path, SELPROF_ATTACHED_METER) : NULL;
        if (!meter)
            continue;
        running_thread->state.is_in_counter = false; /* a handler may be jumping out of it */
        if (step & METERS_DROP)
            meter->tid = 0;
        else
            (step & METERS_RESUME ? begin_interval : end_interval)(meter, skipped);
    }
}
