#include "runtime/hosted/pace.h"

#include "runtime/hosted/paths.h"

enum {
    /* In costs of one clocked call. A longer call is worth clocking. */
    SHORT_CALL = 200,
    /* The same unit: the least time between one function's clocked calls. It grows with the
     * number of hot functions, so that all of them together cost about as much as a few. */
    LEAST_GAP = 500,
    /* A run this short is clocked throughout: that costs little, and samples would be few. */
    FREE_REVIEWS = 512,
    /* Each path keeps exact times until it has had this many calls. */
    FREE_CALLS = 4,
    MOST_SKIP = COUNTDOWN_DUE / 2
};

static uint64_t in_ticks(uint64_t clocked_calls)
{
    return selprof_profile->clocked_cost * clocked_calls >> SELPROF_FRACTION_BITS;
}

static bool start_sampler(struct stack *stack, const struct selprof_node *node)
{
    if (!stack->paced) {
        uint64_t since = port_clock();
        port_lock();
        stack->paced = port_start_sampler();
        port_unlock();
        selprof_note_setup(selprof_parent_node(node), since);
        stack->reviews = stack->paced ? stack->reviews : 0;
    }
    return stack->paced;
}

/* The mean number of calls to let pass between clocked ones. */
static uint32_t choose_skip(const struct stack *stack, const struct selprof_durations *durations,
                            uint64_t now)
{
    uint64_t wanted = in_ticks((uint64_t)LEAST_GAP * (2 + stack->hot_functions)) * CALLS_PER_REVIEW;
    bool is_short = durations->recent_ticks < in_ticks(SHORT_CALL) * CALLS_PER_REVIEW;
    /* A burst of calls is not heat, if the function has cost little over the whole run. */
    bool is_dear = durations->skip || (now - selprof_profile->start) / wanted < durations->reviews;
    if (!is_short || !is_dear || stack->reviews < FREE_REVIEWS)
        return 0;
    uint64_t calls_per_gap = (durations->skip + 1) * wanted / (now - durations->reviewed_at + 1);
    return calls_per_gap > MOST_SKIP ? MOST_SKIP : calls_per_gap > 1 ? calls_per_gap - 1 : 0;
}

static __attribute__((noinline)) void review(struct stack *stack, const struct selprof_node *node,
                                             struct selprof_durations *durations)
{
    uint64_t now = port_clock();
    durations->until_review = CALLS_PER_REVIEW;
    durations->reviews++;
    stack->reviews += stack->reviews < FREE_REVIEWS;
    uint32_t skip = choose_skip(stack, durations, now);
    if (skip && !start_sampler(stack, node))
        skip = 0;
    stack->hot_functions += (skip != 0) - (durations->skip && stack->hot_functions);
    durations->skip = skip;
    durations->recent_ticks = 0;
    durations->reviewed_at = now;
}

void selprof_let_calls_pass(struct stack *stack, struct selprof_node *node,
                            struct selprof_path *path)
{
    /* At random, or a periodic program would show the clock the same kind of call each time. */
    uint32_t skip = ((struct selprof_durations *)at(path->durations))->skip;
    uint32_t passing = (uint64_t)next_random(&stack->random) * (2 * skip + 1) >> 32;
    path->paced = true;
    path->unclocked_before = passing;
    set_countdown(node, passing);
}

void selprof_pace(struct selprof_node *node, uint64_t ticks, uint64_t self)
{
    struct selprof_path *path = at(node->path);
    struct selprof_durations *durations = at(path->durations);
    struct stack *stack = at_address(path->stack);
    /* A recursive call is as short as its own level: each level pays for the clock. */
    uint64_t length = path->flags & SELPROF_PATH_RECURSIVE ? self : ticks;
    durations->recent_ticks += length;
    if ((int16_t)--durations->until_review <= 0)
        review(stack, node, durations);
    if (durations->skip && length < in_ticks(SHORT_CALL) && path->clocked_calls >= FREE_CALLS &&
        !(node->returns & SELPROF_CLOCKED))
        selprof_let_calls_pass(stack, node, path);
}

void selprof_stop_pacing(void)
{
    struct stack *stack;
    for (selprof_offset next = selprof_profile->stacks; next; next = stack->recorded.older) {
        stack = at(next);
        stack->paced = false;
        struct selprof_durations *durations;
        for (selprof_offset each = stack->recorded.durations; each; each = durations->older) {
            durations = at(each);
            durations->skip = 0;
        }
    }
}
