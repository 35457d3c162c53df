#include "runtime/hosted/throttle.h"

#include "runtime/hosted/paths.h"

enum {
    /* In costs of one clocked call. A longer call is worth clocking. */
    SHORT_CALL = 200,
    /* The same unit: the least time between one function's clocked calls. It grows with the
     * number of hot functions, so that all of them together cost about as much as a few. */
    MIN_GAP = 500,
    /* A run this short is clocked throughout: that costs little, and samples would be few. */
    FREE_EVALUATIONS = 512,
    /* Each path keeps exact times until it has had this many calls. */
    FREE_CALLS = 4,
    MAX_SKIP = COUNTDOWN_DUE / 2
};

static uint64_t in_ticks(uint64_t clocked_calls)
{
    return selprof_profile->clocked_cost * clocked_calls >> SELPROF_FRACTION_BITS;
}

static bool start_sampler(struct context *context, const struct selprof_node *node)
{
    if (!context->throttled) {
        uint64_t since = port_clock();
        port_lock();
        context->throttled = port_start_sampler();
        port_unlock();
        selprof_note_setup(selprof_parent_node(node), since);
        context->evaluations = context->throttled ? context->evaluations : 0;
    }
    return context->throttled;
}

/* The mean number of calls to let pass between clocked ones. */
static uint32_t choose_skip(const struct context *context,
                            const struct selprof_histogram *histogram, uint64_t now)
{
    uint64_t wanted =
        in_ticks((uint64_t)MIN_GAP * (2 + context->hot_functions)) * CALLS_PER_EVALUATION;
    bool is_short = histogram->recent_ticks < in_ticks(SHORT_CALL) * CALLS_PER_EVALUATION;
    /* A burst of calls does not make a function hot, if it has cost little over the whole run. */
    bool is_costly =
        histogram->skip || (now - selprof_profile->start) / wanted < histogram->evaluations;
    if (!is_short || !is_costly || context->evaluations < FREE_EVALUATIONS)
        return 0;
    uint64_t calls_per_gap = (histogram->skip + 1) * wanted / (now - histogram->evaluated_at + 1);
    return calls_per_gap > MAX_SKIP ? MAX_SKIP : calls_per_gap > 1 ? calls_per_gap - 1 : 0;
}

static __attribute__((noinline)) void reevaluate(struct context *context,
                                                 const struct selprof_node *node,
                                                 struct selprof_histogram *histogram)
{
    uint64_t now = port_clock();
    histogram->until_evaluation = CALLS_PER_EVALUATION;
    histogram->evaluations++;
    context->evaluations += context->evaluations < FREE_EVALUATIONS;
    uint32_t skip = choose_skip(context, histogram, now);
    if (skip && !start_sampler(context, node))
        skip = 0;
    context->hot_functions += (skip != 0) - (histogram->skip && context->hot_functions);
    histogram->skip = skip;
    histogram->recent_ticks = 0;
    histogram->evaluated_at = now;
}

void selprof_skip_clocking(struct context *context, struct selprof_node *node,
                           struct selprof_path *path)
{
    /* At random, or a periodic program would show the clock the same kind of call each time. */
    uint32_t skip = ((struct selprof_histogram *)at(path->histogram))->skip;
    uint32_t passing = (uint64_t)next_random(&context->random) * (2 * skip + 1) >> 32;
    path->throttled = true;
    path->unclocked_before = passing;
    set_countdown(node, passing);
}

void selprof_throttle(struct selprof_node *node, uint64_t ticks, uint64_t self)
{
    struct selprof_path *path = at(node->path);
    struct selprof_histogram *histogram = at(path->histogram);
    struct context *context = at_address(path->context);
    /* A recursive call is as short as its own level: each level pays for the clock. */
    uint64_t length = path->flags & SELPROF_PATH_RECURSIVE ? self : ticks;
    histogram->recent_ticks += length;
    if ((int16_t)--histogram->until_evaluation <= 0)
        reevaluate(context, node, histogram);
    if (histogram->skip && length < in_ticks(SHORT_CALL) && path->clocked_calls >= FREE_CALLS &&
        !(node->returns & SELPROF_CLOCKED))
        selprof_skip_clocking(context, node, path);
}

void selprof_stop_throttling(void)
{
    struct context *context;
    for (selprof_offset next = selprof_profile->contexts; next; next = context->recorded.older) {
        context = at(next);
        context->throttled = false;
        struct selprof_histogram *histogram;
        for (selprof_offset each = context->recorded.histograms; each; each = histogram->older) {
            histogram = at(each);
            histogram->skip = 0;
        }
    }
}
