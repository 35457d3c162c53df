#include "runtime/hosted/throttle.h"

#include "runtime/frames.h"
#include "runtime/hosted/paths.h"
#include "runtime/hosted/sample.h"

enum {
    /* In costs of one clocked call: the least time between one function's clocked calls. It grows
     * with the number of hot functions, so that all of them together cost about as much as a few.
     */
    MIN_GAP = 500,
    /* A run this short is clocked throughout: that costs little, and samples would be few. */
    FREE_EVALUATIONS = 512,
    /* Each path keeps exact times until it has had this many calls. */
    FREE_CALLS = 4,
    /* Clocking this many calls costs about as much as starting the sampler. */
    CALLS_PER_START = 8192,
    /* Calls have become rare at this many times the gap at which they were hot. */
    RARE_GAPS = 4,
    MAX_SKIP = COUNTDOWN_DUE / 2
};

uint64_t selprof_quiet_time(uint64_t hot_calls)
{
    return hot_calls * cost_in_ticks((uint64_t)MIN_GAP * RARE_GAPS);
}

/* Fibers take turns, so the time of one stands for only a part of its thread's. Each fiber's share
 * of all fibers' evaluations tells which part. */
static void note_crowding(struct context *context)
{
    static uint32_t of_all_fibers;
    if (!(context->recorded.flags & SELPROF_CONTEXT_FIBER))
        return;
    uint32_t all = __atomic_add_fetch(&of_all_fibers, 1, __ATOMIC_RELAXED);
    uint32_t since = context->evaluation_number ? all - context->evaluation_number : 1;
    context->evaluation_number = all;
    context->others = (context->others * 7 + since - 1) / 8;
}

/* The same in the time of a context that takes turns with others. */
static uint64_t in_ticks_of(const struct context *context, uint64_t clocked_calls)
{
    return cost_in_ticks(clocked_calls) * (context->others + 1);
}

/* A call that was open during a rest may still be marked as clocked: see sample.h. */
static void remove_traps(const struct context *context)
{
    for (struct selprof_node *node = current_node(context);
         node->site != ROOT_SITE && !is_sink(node); node = selprof_parent_node(node)) {
        if (node->returns & SELPROF_CLOCKED && !selprof_depth_of(context, node))
            clear_clocked(node);
    }
}

/* A hot function's call was clocked for want of a sampler, which starts if that is frequent. */
static __attribute__((noinline)) bool may_throttle(struct context *context,
                                                   const struct selprof_node *node)
{
    if (++context->hot_calls % CALLS_PER_START)
        return false;
    uint64_t now = port_clock();
    uint64_t since = context->hot_since;
    context->hot_since = now;
    if (since && now - since > in_ticks_of(context, (uint64_t)MIN_GAP * CALLS_PER_START))
        return false;
    remove_traps(context);
    /* In this order, a sampler that is about to pass the context over finds out in time. */
    __atomic_store_n(&context->throttled, true, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&context->sampling, __ATOMIC_SEQ_CST) == SAMPLING_OFF)
        selprof_begin_sampling(context, now);
    __atomic_store_n(&context->sampling, SAMPLING_ON, __ATOMIC_SEQ_CST);
    port_lock();
    context->throttled = port_start_sampler();
    port_unlock();
    if (!context->throttled)
        context->evaluations = 0;
    /* The sampler may take the processor as it starts, and that wait is not a cost. */
    uint64_t earliest = port_clock() - in_ticks_of(context, CALLS_PER_START);
    selprof_note_cost(selprof_parent_node(node), (int64_t)(earliest - now) > 0 ? earliest : now);
    return context->throttled;
}

/* The mean number of calls to let pass between clocked ones. */
static uint32_t choose_skip(const struct context *context, const struct histogram *histogram,
                            uint64_t now)
{
    uint64_t wanted = 1 + in_ticks_of(context, (uint64_t)MIN_GAP * (2 + context->hot_functions)) *
                              CALLS_PER_EVALUATION;
    bool is_short =
        histogram->recent_ticks < in_ticks_of(context, SHORT_CALL) * CALLS_PER_EVALUATION;
    /* A burst of calls does not make a function hot, if it has cost little over the whole run. */
    bool is_costly =
        histogram->skip || (now - selprof_profile->start) / wanted < histogram->evaluations;
    if (!is_short || !is_costly || context->evaluations < FREE_EVALUATIONS / (context->others + 1))
        return 0;
    uint64_t calls = CALLS_PER_EVALUATION + histogram->recent_unclocked;
    uint64_t calls_per_gap =
        calls * (wanted / CALLS_PER_EVALUATION) / (now - histogram->evaluated_at + 1);
    if (calls_per_gap <= 1)
        return 0;
    /* Nor may the clock add more to the function's own time than it does to a long call's. */
    uint64_t calls_per_long_call =
        cost_in_ticks(SHORT_CALL * CALLS_PER_EVALUATION) / (histogram->recent_ticks + 1);
    uint64_t period = calls_per_gap > calls_per_long_call ? calls_per_gap : calls_per_long_call;
    return period > MAX_SKIP ? MAX_SKIP : period - 1;
}

static __attribute__((noinline)) void reevaluate(struct context *context,
                                                 struct histogram *histogram)
{
    uint64_t now = throttle_clock(context);
    histogram->until_evaluation = CALLS_PER_EVALUATION;
    histogram->evaluations++;
    note_crowding(context);
    context->evaluations += context->evaluations < FREE_EVALUATIONS;
    uint32_t skip = choose_skip(context, histogram, now);
    context->hot_functions += (skip != 0) - (histogram->skip && context->hot_functions);
    histogram->skip = skip;
    histogram->recent_ticks = histogram->recent_unclocked = 0;
    histogram->evaluated_at = now;
}

void selprof_skip_clocking(struct context *context, struct selprof_node *node, struct path *path)
{
    if (!path->throttled && !selprof_prepare_sampling(path))
        return;
    /* At random, or a periodic program would show the clock the same kind of call each time. */
    uint32_t skip = histogram_of(path)->skip;
    uint32_t passing = (uint64_t)next_random(&context->random) * (2 * skip + 1) >> 32;
    context->hot_calls += passing + 1;
    path->throttled = true;
    histogram_of(path)->recent_unclocked += passing;
    path->unclocked_before = passing;
    set_countdown(node, passing);
}

void selprof_throttle(struct selprof_node *node, uint64_t ticks, uint64_t self)
{
    struct path *path = at(node->path);
    struct histogram *histogram = at(path->histogram);
    struct context *context = running_context;
    /* A recursive call is as short as its own level: each level pays for the clock. */
    uint64_t length = path->recorded.flags & SELPROF_PATH_RECURSIVE ? self : ticks;
    histogram->recent_ticks += length;
    if ((int16_t)--histogram->until_evaluation <= 0)
        reevaluate(context, histogram);
    if (histogram->skip && length < in_ticks_of(context, SHORT_CALL) &&
        path->recorded.clocked_calls >= FREE_CALLS && !(node->returns & SELPROF_CLOCKED) &&
        (context->throttled || may_throttle(context, node)))
        selprof_skip_clocking(context, node, path);
}

static void reset_countdowns(struct context *context)
{
    const struct selprof_block *block;
    for (selprof_offset next = context->recorded.blocks; next; next = block->older) {
        block = at(next);
        for (uint32_t site = 0; has_node(at(block->nest), site); site++) {
            struct selprof_node *node = node_in(block, site);
            uint64_t left = calls_to_skip(node);
            if (!left)
                continue;
            set_countdown(node, 0);
            ((struct path *)at(node->path))->unclocked_before -= left;
        }
    }
}

void selprof_stop_throttling(struct context *context)
{
    if (context->throttled)
        reset_countdowns(context);
    context->throttled = false;
    context->evaluations = context->hot_calls = context->hot_calls_seen = 0;
}

void selprof_end_rest(struct context *context)
{
    if (__atomic_exchange_n(&context->sampling, SAMPLING_ON, __ATOMIC_ACQ_REL) != SAMPLING_RESTING)
        return;
    uint64_t now = port_clock();
    bool was_throttled = context->throttled;
    context->throttled = false;
    selprof_sample_rest(context, now);
    if (!was_throttled)
        return;
    context->hot_calls = (context->hot_calls | (CALLS_PER_START - 1)) + 1;
    context->hot_since = now;
    reset_countdowns(context);
}
