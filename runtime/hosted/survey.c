/* Threads update these figures without a lock. One that is lost only delays a decision. */
#include "runtime/hosted/survey.h"

#include "runtime/hosted/records.h"

enum {
    /* In costs of a clocked call: a young run is taken to have lasted this long, and the strictness
     * changes once in such a window. */
    LEAST_AGE = 1 << 18,
    WINDOW = 1 << 16,
    /* A burst makes no function hot until it has had this part of the whole run's budget. */
    BURST_PART = 512,
    /* While the run has budget to spare, a phase of it may cost this many times as much. */
    PHASE_FACTOR = 2,
    /* A function is hot while it takes this part of the budget, or more. */
    LEAST_STRICTNESS = 2,
    MOST_STRICTNESS = 1024,
    /* One with long calls explains much for its cost, so it is judged this much less strictly. */
    LENIENCE = 64,
    /* The first calls of a function cost several times as much as later ones. */
    NEW_CALLS = 128,
    NEW_CALL_FACTOR = 4,
    /* With more idleness than this, the wall clock does not tell how hot a function is. */
    LITTLE_IDLENESS = 100,
    PER_MILLE = 1000
};

uint32_t selprof_survey_budget;

static struct {
    uint64_t start, cpu_ns;
    uint64_t spent;  /* on the functions that were not hot */
    uint64_t spared; /* on those that were, out of the budget that was left over */
    uint32_t strictness;
    uint32_t idleness; /* the part of the last window without a running thread, in thousandths */
} window = {.strictness = 2 * LEAST_STRICTNESS};

/* A call costs more amid a program than in the loop that measured it, and a patch point adds to
 * that.
 */
static uint64_t cost_of(uint64_t calls)
{
    return 2 * calls * selprof_profile->clocked_cost >> SELPROF_FRACTION_BITS;
}

/* Whether so much, spent in so many ticks, is over that part of the budget. */
static bool exceeds(uint64_t spent, uint64_t ticks, uint32_t part)
{
    return spent * part * PER_MILLE / (selprof_survey_budget + 1) > ticks;
}

static uint64_t running_part_of(uint64_t ticks)
{
    return ticks - ticks / PER_MILLE * window.idleness;
}

/* Many functions that are each within their part can together exceed the whole. */
static void end_window(uint64_t now)
{
    uint64_t ticks = now - window.start;
    uint64_t cpu_ns = port_process_cpu_ns();
    uint64_t wall_ns = ticks * selprof_profile->ns_per_tick >> SELPROF_FRACTION_BITS;
    if (window.start && cpu_ns > window.cpu_ns) {
        uint64_t busy = (cpu_ns - window.cpu_ns) * PER_MILLE / (wall_ns + 1) + 1;
        window.idleness = busy < PER_MILLE ? PER_MILLE - busy : 0;
        ticks = running_part_of(ticks);
        if (exceeds(window.spent, ticks, 1) && window.strictness < MOST_STRICTNESS)
            window.strictness *= 2;
        else if (!exceeds(window.spent, ticks, 2) && window.strictness > LEAST_STRICTNESS)
            window.strictness /= 2;
    }
    window.start = now;
    window.cpu_ns = cpu_ns;
    window.spent = window.spared = 0;
}

/* The time of the function's latest calls. Setup would make a hot function look rare. */
static uint64_t take_gap(struct standby_function *function, uint64_t now)
{
    const struct context *context = running_context;
    uint64_t gap = now - function->evaluated_at;
    uint64_t setup = context->left_out - function->left_out;
    bool is_known = function->evaluator == context && setup < gap;
    function->evaluated_at = now;
    function->evaluator = context;
    function->left_out = context->left_out;
    return is_known ? gap - setup : gap;
}

/* The processor time for CALLS_PER_SURVEY calls, at the function's rate since this was last asked.
 * A server's calls come in bursts, in which it is not as idle as on average. */
static uint64_t take_running_gap(struct standby_function *function)
{
    uint64_t cpu_ns = port_process_cpu_ns();
    uint64_t gap = function->cpu_ns && cpu_ns > function->cpu_ns
                       ? ticks_in(cpu_ns - function->cpu_ns) / (function->evaluations + 1)
                       : UINT64_MAX / PER_MILLE;
    function->cpu_ns = cpu_ns;
    function->evaluations = 0;
    return gap;
}

/* Whether the call that has just begun is, on its path, so long that its probes are a small part.
 */
static bool has_long_calls(const struct standby_function *function)
{
    const struct context *context = running_context;
    const struct selprof_node *node = is_idle(context) ? NULL : current_node(context);
    const struct standby_nest *nest = __atomic_load_n(&function->nest, __ATOMIC_ACQUIRE);
    if (!node || !node->path || !nest || function_of(path_of(node)) != nest->sites[0].function)
        return false;
    const struct selprof_path *path = path_of(node);
    uint64_t cost = cost_of(path->clocked_calls);
    uint32_t part = 2 * LEAST_STRICTNESS + window.strictness / LENIENCE;
    /* Self times do not overlap, so each may spend the whole budget's share of itself. */
    return path->total && (!exceeds(cost, path->total, part) || !exceeds(cost, path->self, 1));
}

bool selprof_is_too_hot(struct standby_function *function)
{
    static uint64_t spent_in_all;
    uint64_t now = port_clock();
    if (now - window.start > cost_of(WINDOW))
        end_window(now);
    bool is_first = !function->evaluator;
    uint64_t gap = running_part_of(take_gap(function, now));
    if (is_first) /* this call only begins the first gap */
        return false;
    uint64_t cost = cost_of(CALLS_PER_SURVEY);
    function->spent += function->is_new ? NEW_CALL_FACTOR * cost : cost;
    function->is_new = function->spent < NEW_CALL_FACTOR * cost_of(NEW_CALLS);
    spent_in_all += cost;
    if (window.idleness > LITTLE_IDLENESS && exceeds(cost, gap, window.strictness))
        gap = take_running_gap(function);
    else
        function->evaluations++;
    if (!exceeds(cost, gap, window.strictness) || has_long_calls(function)) {
        window.spent += cost;
        return false;
    }
    uint64_t age =
        ticks_in(window.cpu_ns) + running_part_of(now - window.start) + cost_of(LEAST_AGE);
    if (!exceeds(cost, PHASE_FACTOR * gap, 1) &&
        !exceeds(spent_in_all + running_context->left_out, age, 1) &&
        !exceeds(window.spared + window.spent, PHASE_FACTOR * running_part_of(cost_of(WINDOW)),
                 1)) {
        window.spared += cost;
        return false;
    }
    return exceeds(function->spent, age, BURST_PART);
}
