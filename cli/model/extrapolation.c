#include "cli/model/extrapolation.h"

#include <math.h>

/* Time that no sample fell into is under this many sampling gaps, with 95% confidence. */
#define UNSEEN_GAPS 3
/* The rare call that is clocked finds its probes cold. It takes longer by this many costs of a
 * clocked call, for each bit of the calls' entropy. */
#define EXCESS_PER_BIT 0.5
/* Of an extrapolated time, for the calls that were far longer than their mean. */
#define TAIL_SHARE 0.1
/* A disagreement matters from this share of the processor time. */
#define DISPUTED_SHARE 0.05
/* Samples with an error of up to this part of the time stand alone. */
#define PRECISE_SHARE 0.15
/* A sampler that missed this many gaps did not just come late. */
#define STARVED_GAPS 10

/* The running time of one function's unclocked calls in a profile, in ticks. */
struct comparison {
    uint64_t function;
    double sampled, sampled_squares, gap;
    double unsampled; /* all that the sampler missed, on the stacks where the function ran */
    double room;      /* the most that its callers' self times could give up */
    const struct profile_stack *last_stack;
    double calls, clocked, clocked_squares; /* the extrapolation, with the clock's own time */
    bool has_long_call;
    double scale;          /* takes the clock's own time out */
    double trust;          /* in the extrapolation, from 0 to 1; the samples have the rest */
    double doubt_per_call; /* what that adds to the error */
    bool is_disputed, was_starved;
};

double sampling_error(double squares, double gap)
{
    return hypot(ERROR_SAMPLING_DEVIATIONS * sqrt(squares), UNSEEN_GAPS * gap);
}

static double from_squares(uint64_t squares)
{
    return ldexp(squares, 2 * SELPROF_SQUARE_SHIFT);
}

/* A moment is more likely to lie in a wide gap, so the mean is weighted by the gaps themselves. */
double sampling_gap(const struct profile *profile, const struct profile_stack *stack)
{
    double missed = stack->unsampled_running, all = stack->sampled_running + missed;
    return fmax(all ? (from_squares(stack->sampled_squares) + missed * missed) / all : 0,
                stack->sampled_running ? 0 : profile->header.sample_gap);
}

static double clocked_cost(const struct profile *profile)
{
    return ldexp(profile->header.clocked_cost, -SELPROF_FRACTION_BITS);
}

/* The mean less the excess, but falling smoothly to 0. */
static double extrapolate(const struct profile *profile, double entropy, double calls,
                          double clocked)
{
    double excess = calls * clocked_cost(profile) * EXCESS_PER_BIT * entropy;
    return clocked ? clocked * clocked / (clocked + excess) : 0;
}

static bool has_second_opinion(const struct profile_node *node)
{
    return node_extras(node)->extrapolated_calls && !node_is_shared(node);
}

static void judge(struct comparison *both, const struct profile *profile,
                  const struct calibration *calibration)
{
    double time = extrapolate(profile, calibration->entropy, both->calls, both->clocked);
    both->scale = both->clocked ? time / both->clocked : 0;
    /* The processor overlaps a call's first and last instructions with the probes'. */
    double error = fmax(both->clocked - time, both->calls * clocked_cost(profile)) +
                   TAIL_SHARE * time +
                   ERROR_SAMPLING_DEVIATIONS * sqrt(both->clocked_squares) * both->scale;
    double sampler_error = both->gap ? sampling_error(both->sampled_squares, both->gap) : INFINITY;
    double shortfall = time - error - both->sampled;
    /* What the sampler saw beyond the extrapolation may be a rare long call. */
    error += fmax(both->sampled - time - error, 0);
    double starving = (double)profile->header.sample_gap * STARVED_GAPS;
    bool is_unseen = both->unsampled > fmax(time / 2, starving);
    both->was_starved = is_unseen || both->gap > fmax(time * PRECISE_SHARE, starving);
    if (shortfall > sampler_error && both->unsampled < shortfall / 2) {
        if (shortfall > both->room) /* the clock has slowed these calls */
            return;
        both->is_disputed =
            shortfall * calibration->ns_per_tick > DISPUTED_SHARE * fmax(profile->cpu_ns, 0);
        both->doubt_per_call = (time - both->sampled) / both->calls;
        return;
    }
    if (shortfall > sampler_error || is_unseen)
        both->trust = 1;
    else if (both->was_starved || (!both->has_long_call && sampler_error > PRECISE_SHARE * time))
        both->trust = 1 / (1 + pow(error / sampler_error, 2)); /* by inverse variance */
    both->doubt_per_call = both->trust * error / both->calls;
}

static double room_in_caller(const struct profile_stack *stack, const struct profile_node *node)
{
    if (node->parent == PROFILE_NO_NODE)
        return stack->sampled_running -
               ((double)node_extras(node)->sampled_total - node_extras(node)->sampled_waiting);
    const struct profile_node *caller = stack_node(stack, node->parent);
    return fmax((double)caller->self + caller->sampled_self - caller->waiting, 0);
}

static void add_node(GHashTable *comparisons, const struct profile *profile,
                     const struct profile_stack *stack, const struct profile_node *node)
{
    const struct node_extras *extras = node_extras(node);
    struct comparison *both = g_hash_table_lookup(comparisons, &node->function);
    if (!both) {
        both = g_new0(struct comparison, 1);
        both->function = node->function;
        g_hash_table_add(comparisons, both);
    }
    if (both->last_stack != stack) {
        both->last_stack = stack;
        both->gap = fmax(both->gap, sampling_gap(profile, stack));
        both->unsampled += stack->unsampled_running;
    }
    both->sampled += (double)extras->sampled_total - extras->sampled_waiting;
    both->sampled_squares += from_squares(extras->running_squares);
    both->has_long_call |= extras->sampled_longest != 0;
    both->room += room_in_caller(stack, node);
    both->calls += extras->extrapolated_calls;
    both->clocked += extras->extrapolated_total;
    both->clocked_squares += from_squares(extras->extrapolated_squares);
}

GHashTable *extrapolation_compare(const struct profile *profile,
                                  const struct calibration *calibration)
{
    GHashTable *comparisons = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (guint thread = 0; thread < profile->threads->len; thread++) {
        GPtrArray *stacks = ((struct profile_thread *)profile->threads->pdata[thread])->stacks;
        for (guint each = 0; each < stacks->len; each++) {
            const struct profile_stack *stack = stacks->pdata[each];
            for (guint index = 0; index < stack->nodes->len; index++)
                if (has_second_opinion(stack_node(stack, index)))
                    add_node(comparisons, profile, stack, stack_node(stack, index));
        }
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, comparisons);
    for (gpointer both; g_hash_table_iter_next(&iterator, &both, NULL);)
        judge(both, profile, calibration);
    return comparisons;
}

/* The time comes out of the caller's self time, and cannot be more than all of the caller's. */
static void blend(const struct comparison *both, const struct profile_stack *stack, uint32_t index,
                  struct outcome *outcomes)
{
    const struct profile_node *node = stack_node(stack, index);
    const struct node_extras *extras = node_extras(node);
    struct outcome *outcome = &outcomes[index];
    struct outcome *caller = node->parent == PROFILE_NO_NODE ? NULL : &outcomes[node->parent];
    double change = both->trust * (both->scale * extras->extrapolated_total -
                                   ((double)extras->sampled_total - extras->sampled_waiting));
    if (caller && !node_is_shared(stack_node(stack, node->parent)))
        change = fmin(change, fmax(caller->total - outcome->total, 0));
    outcome->total += change;
    outcome->self += change;
    if (caller) {
        caller->self -= change;
        caller->has_sampled_self = true;
    }
}

void extrapolation_apply(GHashTable *comparisons, const struct profile *profile,
                         const struct profile_stack *stack, struct outcome *outcomes)
{
    double gap = sampling_gap(profile, stack);
    for (guint index = 0; index < stack->nodes->len; index++) {
        const struct profile_node *node = stack_node(stack, index);
        const struct node_extras *extras = node_extras(node);
        struct outcome *outcome = &outcomes[index];
        const struct comparison *both =
            has_second_opinion(node) ? g_hash_table_lookup(comparisons, &node->function) : NULL;
        double trust = both ? both->trust : 0;
        outcome->has_sampled_self |= node->sampled_self != 0;
        if (both) {
            outcome->is_disputed = both->is_disputed;
            outcome->was_starved = both->was_starved;
            outcome->doubt = both->doubt_per_call * extras->extrapolated_calls;
        }
        if (both && both->trust)
            blend(both, stack, index, outcomes);
        if (outcome->unclocked || extras->sampled_total || node->sampled_self) {
            /* The extrapolation tells nothing of waiting. */
            double running_squares = from_squares(extras->running_squares);
            outcome->running_squares = running_squares * (1 - trust) * (1 - trust);
            outcome->sample_squares =
                fmax(from_squares(extras->sampled_squares) - running_squares, 0) +
                outcome->running_squares;
            outcome->sample_gap = gap * (1 - trust);
            outcome->unsampled = gap || trust ? 0 : outcome->unclocked;
        }
    }
}
