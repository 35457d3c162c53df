#include "cli/read/firmware_costs.h"

#include <math.h>

/* The runtime measures what an instruction takes. These are the instructions that it cannot clock;
 * the tests hold the sum to the measured overhead. */
static const double counter_instructions[SELPROF_COUNTER_KIND_MASK + 1] = {
    [SELPROF_COUNTER_IN_LINE] = 8, [SELPROF_COUNTER_CALLED] = 17, [SELPROF_COUNTER_STANDBY] = 65};
#define CALLER_INSTRUCTIONS 30 /* more at the exit of a call that has made others */
/* Those of a slow operation before and after its readings of the clock: so many, and this share of
 * a call's fast probes, which tells the instruction set. */
#define SLOW_ENDS_INSTRUCTIONS 70
#define SLOW_ENDS_SHARE 0.85

#define SPACE_MARGIN 1.5
#define SPARE_FRAMES 384
#define SPACE_STEP 256
#define MOST_PATHS 16384

/* The number of paths that would be expected to set this many bits. */
static unsigned count_lost_paths(const struct selprof_firmware_header *header)
{
    const unsigned bytes = sizeof header->lost_paths;
    unsigned set = 0, paths = 0;
    for (unsigned index = 0; index < bytes; index++)
        set += __builtin_popcount(header->lost_paths[index]);
    for (double expected = 0; expected < set && paths < MOST_PATHS;) {
        paths += 1 + paths / 32;
        expected = 0;
        for (int bit = 0; bit < CHAR_BIT; bit++)
            expected += bytes * (1 - pow(1 - ldexp(1.0 / bytes, -1 - bit), paths));
    }
    return paths;
}

static uint64_t lacking_bytes(struct selprof_firmware_area area)
{
    return area.start ? 0 : area.length * SELPROF_LINK_UNIT;
}

static uint64_t needed_bytes(const struct selprof_firmware_header *header)
{
    double bytes = header->capacity + lacking_bytes(header->ring) +
                   lacking_bytes(header->histograms) +
                   SPACE_MARGIN * SELPROF_CELL * count_lost_paths(header) + SPARE_FRAMES;
    return ceil(bytes / SPACE_STEP) * SPACE_STEP;
}

/* In ticks. */
struct slow_path {
    double instruction, call; /* the latter is both fast probes */
    double operation;         /* the mean */
    double scale;             /* from the ticks that it clocked to all of them */
    double rest;              /* what no node has yet been given */
};

static bool mostly_waits(const struct profile_node *node)
{
    return 2.0 * node->waiting > node->self;
}

/* Each slow probe gets an even part of all slow work, in place of half the fast cost. Returns the
 * ticks of the stack's other slow work. */
static double cost_probes(struct profile_stack *stack, struct slow_path *slow)
{
    double own = stack->slow_ticks * slow->scale;
    g_autofree bool *is_caller = g_new0(bool, stack->nodes->len);
    for (guint index = stack->nodes->len; index--;) {
        struct profile_node *node = &g_array_index(stack->nodes, struct profile_node, index);
        if (node->parent != PROFILE_NO_NODE &&
            node->calls >= stack_node(stack, node->parent)->calls / 2)
            is_caller[node->parent] = true;
        double operations = fmin(node->setup, slow->operation ? slow->rest / slow->operation : 0);
        double ticks = operations * fmax(slow->operation - slow->call / 2, 0);
        if (node->setup < node->calls && is_caller[index])
            ticks += node->calls * CALLER_INSTRUCTIONS * slow->instruction;
        slow->rest = fmax(slow->rest - operations * slow->operation, 0);
        own -= operations * slow->operation;
        node->setup = fmin(ticks, 0x1p62);
    }
    return fmax(own, 0);
}

/* A task's other slow work is its switches, and the exits of calls that waited. Most of that is in
 * and around the calls that block, where it can be all of the running time. */
static void cost_switches(struct profile_stack *stack, struct slow_path *slow, double ticks)
{
    double running = 0;
    for (guint index = 0; index < stack->nodes->len; index++)
        if (mostly_waits(stack_node(stack, index)))
            running += stack_node(stack, index)->self - stack_node(stack, index)->waiting;
    ticks = fmin(fmin(ticks, slow->rest), running);
    for (guint index = 0; ticks && index < stack->nodes->len; index++) {
        struct profile_node *node = &g_array_index(stack->nodes, struct profile_node, index);
        if (mostly_waits(node))
            node->setup += fmin(ticks / running * (node->self - node->waiting), 0x1p62);
    }
    slow->rest -= ticks;
}

static struct profile_stack *stack_at(const struct profile *profile, guint index)
{
    const GPtrArray *stacks = ((struct profile_thread *)profile->threads->pdata[index])->stacks;
    return stacks->len ? stacks->pdata[0] : NULL;
}

void firmware_costs_estimate(struct profile *profile, const struct selprof_firmware_header *header,
                             const double *counts)
{
    if (header->flags & SELPROF_FIRMWARE_FULL)
        profile->firmware.needed_bytes = needed_bytes(header);
    double samples = MAX(header->cost_samples, 1);
    double instruction = fmax(header->cost - 2.0 * header->clock_cost, 0) / samples /
                         MAX(header->cost_instructions, 1);
    double counted = 0, counting = 0;
    for (unsigned kind = 0; kind < G_N_ELEMENTS(counter_instructions); kind++) {
        counted += counter_instructions[kind] ? counts[kind] : 0;
        counting += counts[kind] * counter_instructions[kind] * instruction;
    }
    profile->header.counted_cost =
        ldexp(counted ? counting / counted : counter_instructions[0] * instruction,
              SELPROF_FRACTION_BITS);

    double ends = SLOW_ENDS_INSTRUCTIONS + SLOW_ENDS_SHARE * header->cost_instructions;
    double all = header->slow_ticks +
                 header->slow_operations * (ends * instruction + header->clock_cost / samples);
    struct slow_path slow = {instruction, header->cost / samples,
                             all / MAX(header->slow_operations, 1),
                             all / MAX(header->slow_ticks, 1), all};
    guint threads = profile->threads->len;
    g_autofree double *others = g_new0(double, threads);
    for (guint index = 0; index < threads; index++)
        if (stack_at(profile, index))
            others[index] = cost_probes(stack_at(profile, index), &slow);
    /* Preemption is spread over all running time. */
    double ns_per_tick = 1e9 / header->hertz;
    profile->firmware.upkeep_share =
        fmin((slow.rest + counting) * ns_per_tick / fmax(profile->cpu_ns, 1), 1);
    for (guint index = 0; index < threads; index++)
        if (stack_at(profile, index))
            cost_switches(stack_at(profile, index), &slow, others[index]);
    profile->header.upkeep_ns = fmin(slow.rest * ns_per_tick, 0x1p62);
}
